//! Data, models and rules, from the textbook's size to far past a screen's.

use clearcut_decision_tree::Id3;
use clearcut_model::dataset::Profile;
use clearcut_model::prelude::*;
use clearcut_model::{Diagram, DiagramNode, Note, Row, Saved, Schema};
use clearcut_naive_bayes::NaiveBayes;
use clearcut_report::{Cells, Length, Report, TargetChoice, note_text, rules_csv, rules_markdown};

use crate::{assert_says, plain, weather};

/// A model that is nothing but a diagram.
#[derive(Debug)]
struct Drawn(Schema, Diagram);

impl Drawn {
    /// A binary tree, in which `parent` gives the parent of the nth pair of nodes.
    fn new(splits: usize, parent: fn(usize) -> usize) -> Self {
        let schema = Schema::new(&weather(), &Training::new()).expect("a schema");
        let node = DiagramNode::new(&[1.0, 2.0], 1).with_question("x");
        let mut diagram = Diagram::new(schema.classes(), node.clone());
        for split in 0..splits {
            for sign in ["<=", ">"] {
                diagram.add(parent(split), format!("{sign} {split}"), node.clone());
            }
        }
        Self(schema, diagram)
    }
}

impl Classifier for Drawn {
    fn title(&self) -> &str {
        "Drawn tree"
    }

    fn schema(&self) -> &Schema {
        &self.0
    }

    fn score_row(&self, _row: Row<'_>, probabilities: &mut [f64]) {
        probabilities.fill(0.5);
    }

    fn encode(&self) -> Result<Saved, Error> {
        unreachable!("a report saves nothing")
    }

    fn diagram(&self) -> Option<Diagram> {
        Some(self.1.clone())
    }
}

#[test]
fn the_weather_tree_is_the_textbooks() {
    let tree = Id3::new().fit(&weather()).unwrap();
    let report = Report::new("")
        .data(tree.schema(), 2, TargetChoice::LastColumn)
        .model(&tree);
    let text = plain(&report, Length::Short);
    for phrase in [
        "The target is play (the last column",
        "2 rows have no class",
        "yes (9 rows, 64.3%) and no (5 rows, 35.7%)",
        "(5 leaves)",
        "outlook = overcast → yes (4 of 4)",
        "humidity = normal → yes (2 of 2)",
    ] {
        assert_says(&text, phrase);
    }
    assert_eq!(report.html().matches("class=\"answer\"").count(), 5);
}

#[test]
fn steps_that_are_the_working_are_shown_once_and_whole() {
    let columns = (0..40).fold(Table::builder(), |table, column| {
        table.nominal(&format!("c{column}"), ["up", "down"])
    });
    let table = columns.nominal("class", ["a", "b"]).build().unwrap();
    let (data, mut steps) = (Dataset::classification(&table, "class"), Steps::new());
    let model = NaiveBayes::new().learn(&data.unwrap(), &Training::new(), &mut steps);
    let model = model.unwrap();
    let alone = Report::new("").model(&model);
    let with_steps = alone.clone().steps(steps.working());
    assert!(plain(&alone, Length::Short).contains("--full"));
    assert_eq!(
        plain(&with_steps, Length::Short),
        plain(&alone, Length::Full)
    );
    assert_eq!(with_steps.html(), alone.html());
}

#[test]
fn costs_come_with_their_break_even_probability() {
    let training = Training::new().with_costs(Costs::new().set("no", "yes", 5.0));
    let schema = Schema::new(&weather(), &training.with_threshold("no", 0.25)).unwrap();
    let text = plain(
        &Report::new("").data(&schema, 0, TargetChoice::Named),
        Length::Short,
    );
    assert_says(&text, "predicting yes when the truth is no costs 5");
    assert_says(
        &text,
        "no is the cheaper answer when its probability is over 16.7%",
    );
    assert_says(
        &text,
        "the answer is no when its probability is at least 0.25",
    );
}

#[test]
fn a_long_tree_is_cut_short_unless_asked_for_whole() {
    let model = Drawn::new(999, |split| split);
    let report = Report::new("").model(&model);
    let short = plain(&report, Length::Short);
    assert!(short.lines().count() < 150 && short.contains("--full"));
    let full = plain(&report, Length::Full);
    assert_eq!(full.matches("→ yes").count(), 1000);
    assert!(!full.contains("--full"));
    assert_eq!(report.html().matches("class=\"answer\"").count(), 1000);
}

#[test]
fn a_huge_tree_makes_a_small_page_whatever_its_shape() {
    let shapes: [fn(usize) -> usize; 3] = [|split| split, |split| 2 * split, |_| 0];
    for shape in shapes {
        let model = Drawn::new(100_000, shape);
        let report = Report::new("").model(&model);
        let page = report.html();
        assert!(page.len() < 2_000_000, "{} bytes", page.len());
        assert!(page.contains("too large for a page"));
    }
}

#[test]
fn a_profile_gives_each_column_and_what_looks_wrong() {
    let table = Table::builder()
        .nominal("sky", ["sunny", "sunny", "sunny", "sunny", "runny"])
        .numeric("wind", [3.0, 0.5, f64::NAN, 3.0, 12.0])
        .build()
        .unwrap();
    let profile = Profile::new(&table, None).unwrap();
    let text = plain(&Report::new("").profile(&table, &profile), Length::Short);
    assert_says(&text, "sky nominal 0 2 sunny (4), runny (1)");
    assert_says(&text, "wind numeric 1 3 0.5 to 12");
    assert_says(&text, "--recode");
}

#[test]
fn notes_go_on_the_page_and_not_among_the_results() {
    let notes = [Note::warning("`runny` looks like `sunny`").with_advice("try --recode")];
    let report = Report::new("").notes(&notes);
    assert_eq!(report.terminal(Length::Full), "");
    assert_says(&report.html(), "<code>runny</code> looks like");
    assert_says(&note_text(&notes[0]), "looks like `sunny` try --recode");
}

#[test]
fn rules_are_tables_in_csv_and_markdown() {
    let rules = Id3::new().fit(&weather()).unwrap().rules().unwrap();
    let csv = rules_csv(&rules, Cells::Guarded);
    assert_eq!(csv.lines().count(), 6);
    assert_says(
        &csv,
        &format!("1,outlook = overcast,yes,4,4,{},1", 4.0 / 14.0),
    );
    // Wilson's lower end for 4 of 4 is 4 / (4 + 1.96²), and the lift is 14/9.
    assert_says(
        &rules_markdown(&rules),
        "| 1 | outlook = overcast | yes | 4 | 4 | 28.6% | 100.0% | 51.0% to 100.0% | 1.56 |",
    );
}
