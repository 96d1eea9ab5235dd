//! Names and levels stay text in every form.

use clearcut_decision_tree::Id3;
use clearcut_model::Note;
use clearcut_model::prelude::*;
use clearcut_naive_bayes::NaiveBayes;
use clearcut_report::{Cells, Length, Report, TargetChoice, note_text, rules_csv, rules_markdown};
use clearcut_validation::Validation;

use crate::{assert_says, plain};

const NASTY: &str = "=\"'><script>\x1b[2J|*";

fn awkward() -> Dataset {
    let table = Table::builder()
        .nominal(NASTY, [NASTY, NASTY, "nut, bolt", "nut, bolt"])
        .nominal(&format!("{NASTY}2"), [NASTY, NASTY, "R&D", "R&D"])
        .build();
    Dataset::classification(&table.expect("a table"), &format!("{NASTY}2")).expect("a dataset")
}

#[test]
fn no_part_lets_markup_or_escape_codes_through() {
    let (data, notes) = (awkward(), [Note::warning(NASTY).with_advice(NASTY)]);
    let validation = Validation::new().folds(2).positive(NASTY);
    for learner in [Id3::new().boxed(), NaiveBayes::new().boxed()] {
        let mut steps = Steps::new();
        let model = learner.learn(&data, &Training::new(), &mut steps).unwrap();
        let evaluation = validation.run(&learner, &data).unwrap();
        let comparison = validation.compare([(NASTY, &learner)], &data).unwrap();
        let explanation = model.explain([(NASTY, NASTY)]).unwrap();
        let report = Report::new(NASTY)
            .data(model.schema(), 0, TargetChoice::Named)
            .model(&model)
            .steps(steps.working())
            .evaluation(&evaluation)
            .comparison(&comparison)
            .explanation(&explanation)
            .notes(&notes);
        let (text, page) = (plain(&report, Length::Full), report.html());
        assert!(!text.contains('\x1b') && !page.contains('\x1b'));
        assert_says(&text, r"<script>\u{1b}[2J");
        assert_eq!(page.matches("<script>").count(), 1);
        assert!(page.contains("=&quot;'&gt;&lt;script&gt;"));
    }
    assert!(!note_text(&notes[0]).contains("\x1b[2J"));
}

#[test]
fn rules_give_their_names_back() {
    let rules = Id3::new().fit(&awkward()).unwrap().rules().unwrap();
    for (cells, guard) in [(Cells::Guarded, "'"), (Cells::Raw, "")] {
        let text = rules_csv(&rules, cells);
        let first = csv::Reader::from_reader(text.as_bytes())
            .records()
            .next()
            .unwrap()
            .unwrap();
        assert!(first[1].starts_with(&format!("{guard}{NASTY} = {NASTY}")));
        assert_eq!(first[2], format!("{guard}{NASTY}"));
    }
    assert_says(
        &rules_markdown(&rules),
        r#"| ="'>\<script>\\u{1b}\[2J\|\* | 2 | 2 |"#,
    );
}

#[test]
fn only_formulas_are_guarded() {
    for formula in [
        "=1+1", "+A1", "-1+1", "@SUM(A1)", " =1", "\tx", "-inf", "--1", "=",
    ] {
        assert_eq!(Cells::Guarded.text(formula), format!("'{formula}"));
    }
    for text in [
        "", "+", "-", "-1", "-1.5e-3", "-0,5", "+7", "a=b", "<=30", "it's",
    ] {
        assert_eq!(Cells::Guarded.text(text), text);
    }
}
