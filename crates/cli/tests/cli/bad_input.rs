use crate::sandbox::Sandbox;

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    let sandbox = Sandbox::new();
    let train = |flags: &str| format!("clearcut train datasets/weather.csv {flags}");
    sandbox.refuses(&train("-l naive-base"), &["did you mean `naive-bayes`?"]);
    sandbox.refuses(&train("-l cart:max-dept=3"), &["did you mean `max-depth`?"]);
    sandbox.refuses(
        &train("--target paly"),
        &["weather.csv", "did you mean `play`?"],
    );
    sandbox.refuses(&train("--drop wind"), &["did you mean `windy`?"]);
    sandbox.refuses(&train("--cost 'yess->no=2'"), &["did you mean `yes`?"]);
    sandbox.refuses(&train("--fold 3"), &["--folds"]);
}

#[test]
fn a_stray_word_is_named_by_file_line_and_column() {
    let sandbox = Sandbox::new();
    let rows: String = (1..=12).map(|row| format!("{row},a\n")).collect();
    sandbox.write(
        "t.csv",
        &format!("age,class\n{}", rows.replace("7,", "seven,")),
    );
    sandbox.refuses(
        "clearcut train t.csv -o m.json",
        &["t.csv", "line 8", "`age`", "seven", "--nominal"],
    );
    assert_eq!(sandbox.read("m.json"), None);
}

#[test]
fn a_bad_row_late_in_a_file_leaves_the_old_output() {
    let sandbox = Sandbox::new();
    sandbox
        .write("t.csv", "x,class\n1,a\n2,a\n8,b\n9,b\n")
        .write("out.csv", "old");
    let row = format!("1,{}\n", "padding".repeat(100));
    sandbox.write(
        "new.csv",
        &format!("x,note\n{}oops,last\n2,z\n", row.repeat(30_000)),
    );
    sandbox.ok("clearcut train t.csv -o m.json");
    sandbox.refuses(
        "clearcut predict m.json new.csv -o out.csv",
        &["line 30002", "oops"],
    );
    assert_eq!(sandbox.read("out.csv").as_deref(), Some("old"));
}

#[test]
fn what_is_absent_is_named() {
    let sandbox = Sandbox::new();
    sandbox.ok("clearcut train datasets/weather.csv -o m.json");
    sandbox
        .write("new.csv", "outlook,humidity\nsunny,high\n")
        .write("empty.csv", "");
    sandbox.refuses("clearcut predict m.json new.csv", &["new.csv", "`windy`"]);
    sandbox.refuses(
        "clearcut explain m.json outlook=sunny humidity=high",
        &["`windy`"],
    );
    sandbox.refuses(
        "clearcut explain m.json datasets/weather.csv --row 15",
        &["no row 15"],
    );
    sandbox.refuses("clearcut train nowhere.csv", &["nowhere.csv"]);
    sandbox.refuses("clearcut train empty.csv", &["empty.csv"]);
    sandbox.refuses(
        "clearcut train datasets/weather.csv -o no/such/m.json",
        &["no/such/m.json"],
    );
    sandbox.refuses(
        "clearcut show datasets/weather.csv",
        &["not a clearcut model"],
    );
}

#[test]
fn an_output_may_not_replace_an_input() {
    let sandbox = Sandbox::new();
    let before = sandbox.read("datasets/weather.csv");
    sandbox.ok("clearcut train datasets/weather.csv -o m.json");
    for script in [
        "clearcut train datasets/weather.csv -o ./datasets/weather.csv",
        "clearcut describe datasets/weather.csv --html datasets/weather.csv",
        "clearcut predict m.json datasets/weather.csv -o datasets/weather.csv",
        "clearcut export m.json --to sql -o m.json",
        "clearcut explain m.json datasets/weather.csv --row 1 --html datasets/weather.csv",
        "clearcut predict m.json datasets -o datasets/weather.csv",
    ] {
        sandbox.refuses(script, &["is also an input"]);
    }
    assert_eq!(sandbox.read("datasets/weather.csv"), before);
}

#[test]
fn each_output_needs_a_file_of_its_own() {
    let sandbox = Sandbox::new();
    let train = "clearcut train datasets/weather.csv";
    sandbox.refuses(&format!("{train} -o out --html ./out"), &["two outputs"]);
    sandbox.refuses(&format!("{train} -o -"), &["standard output"]);
    assert_eq!((sandbox.read("out"), sandbox.read("-")), (None, None));
}
