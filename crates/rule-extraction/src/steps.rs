//! What an observer is told: where the candidates came from, and why each rule is kept.

use clearcut_decision_tree::Tree;
use clearcut_model::{Classifier, Item, Working, items};

use crate::list::List;
use crate::price::Prices;

pub(crate) fn candidates(trees: &[Tree], candidates: usize) -> Working {
    let row = |tree: &Tree| {
        let leaves = Item::count(tree.leaves().count() as f64);
        items![tree.title(), Item::count(tree.root().rows()), leaves]
    };
    let mut working = Working::new();
    working
        .heading("Candidates")
        .table(["tree", "rows", "leaves"], trees.iter().map(row))
        .line(items![
            "The paths to their nodes simplify into ",
            Item::count(candidates as f64),
            " different rules."
        ]);
    working
}

pub(crate) fn accounts(list: &List<'_>, prices: &Prices) -> Working {
    let row = |place: usize| {
        let mut without = list.clone();
        let rule = without.remove(place);
        items![
            (place + 1).to_string(),
            Item::count(rule.clauses.len() as f64),
            Item::count(without.loss() - list.loss()),
            Item::count(rule.price(prices))
        ]
    };
    let header = [
        "rule",
        "conditions",
        "mistakes it saves",
        "price of its length",
    ];
    let mut working = Working::new();
    working
        .heading("What each rule is worth")
        .line(items![
            "The list makes ",
            Item::count(list.loss()),
            " mistakes on its training rows. Length is priced in mistakes, at ",
            Item::number(prices.bit),
            " a bit."
        ])
        .table(header, (0..list.rules().len()).map(row));
    working
}
