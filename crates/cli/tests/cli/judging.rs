use crate::sandbox::{Sandbox, assert_near, assert_says};

const EXCHANGED: &str = "actual,predicted\ny,y\ny,n\ny,n\ny,n\nn,y\nn,n\n";

#[test]
fn rows_are_actual_and_columns_predicted() {
    let sandbox = Sandbox::new();
    let scores = sandbox
        .write("p.csv", EXCHANGED)
        .json("clearcut metrics p.csv --actual actual");
    assert_near(&scores["classes"]["y"]["precision"], 0.5);
    assert_near(&scores["classes"]["y"]["recall"], 0.25);
}

#[test]
fn a_gate_sets_the_exit_status() {
    let sandbox = Sandbox::new();
    sandbox
        .write("p.csv", EXCHANGED)
        .write("never.csv", "actual,predicted\na,a\nb,a\n");
    let status = |file: &str, flags: &str| {
        sandbox
            .run(&format!("clearcut metrics {file} --actual actual {flags}"))
            .status
    };
    assert_eq!(status("p.csv", "--positive y --require 'recall>=0.25'"), 0);
    assert_eq!(
        status(
            "p.csv",
            "--positive y --require 'recall>=0.25' --require 'precision>0.5'"
        ),
        1
    );
    assert_eq!(
        status("never.csv", "--positive b --require 'precision>=0'"),
        1
    );
    sandbox.refuses(
        "clearcut metrics p.csv --actual actual --require 'recall>=0.6'",
        &["--positive"],
    );
    sandbox.refuses(
        "clearcut metrics p.csv --actual actual --require 'acuracy>=0.6'",
        &["`accuracy`"],
    );
}

#[test]
fn a_model_that_fails_its_gate_does_not_replace_the_old_one() {
    let sandbox = Sandbox::new();
    let run = sandbox
        .write("m.json", "old")
        .run("clearcut train datasets/weather.csv -o m.json --require 'size.leaves<5'");
    assert_eq!(
        (run.status, sandbox.read("m.json")),
        (1, Some("old".to_owned()))
    );
    assert_says(&run.stderr, "not saved");
}

#[test]
fn labels_that_almost_match_are_one_class() {
    let sandbox = Sandbox::new();
    for rows in ["1,1.0\n0,0.0\n", "good,good \nbad ,bad\n"] {
        let scores = sandbox
            .write("p.csv", &format!("actual,predicted\n{rows}"))
            .json("clearcut metrics p.csv --actual actual");
        assert_near(&scores["accuracy"], 1.0);
    }
}

#[test]
fn scores_give_an_area_unless_curves_are_off() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "p.csv",
        "actual,score,n\nbad,0.9,1\ngood,0.8,1\nbad,0.4,1\ngood,0.1,3\n",
    );
    let script = "clearcut metrics p.csv --actual actual --score score --positive bad";
    // Three of the four pairs of a bad and a good row are in order; with weights, seven of eight.
    assert_near(&sandbox.json(script)["roc_auc"], 0.75);
    assert_near(
        &sandbox.json(&format!("{script} --weight n"))["roc_auc"],
        0.875,
    );
    assert!(sandbox.json(&format!("{script} --no-curves"))["roc_auc"].is_null());
}

#[test]
fn evaluate_agrees_with_metrics_on_the_output_of_predict() {
    let sandbox = Sandbox::new();
    sandbox.ok("clearcut train datasets/credit-g.csv -l naive-bayes --folds 0 --cost 'bad->good=5' -o m.json");
    let evaluated = sandbox.json("clearcut evaluate m.json datasets/credit-g.csv --positive bad");
    let judged = sandbox.json(
        "clearcut predict m.json datasets/credit-g.csv --with class |
         clearcut metrics - --actual class --predicted predicted --score p_bad --positive bad --cost 'bad->good=5'",
    );
    for key in ["accuracy", "kappa", "cost", "roc_auc", "average_precision"] {
        assert_near(&judged[key], evaluated[key].as_f64().expect(key));
    }
}

#[test]
fn a_cost_aware_model_beats_refusing_everyone() {
    let sandbox = Sandbox::new();
    let trained =
        sandbox.json("clearcut train datasets/credit-g.csv -l naive-bayes --cost 'bad->good=5'");
    // Refusing everyone turns away the 700 good applicants of 1,000.
    assert_near(&trained["validation"]["best_constant"]["cost"], 0.7);
    assert!(trained["validation"]["cost"].as_f64().unwrap() < 0.7);
    assert_near(&trained["break_even"]["probability"], 1.0 / 6.0);
}

#[test]
fn a_threshold_is_saved_with_the_model() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "clearcut train datasets/weather.csv -l majority --positive no --threshold 0.3 -o m.json",
    );
    // Five days of 14 are no.
    assert_eq!(
        sandbox.json("clearcut predict m.json datasets/weather.csv")["predictions"][0]["predicted"],
        "no"
    );
}
