//! Rules in words.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::{ListedRule, RuleList};
use crate::text::{WIDTH, as_asked, grounds, spread_and_rows, wrap};
use crate::{ClassCounts, Condition, Item};

impl RuleList {
    /// How to read the list, in a sentence.
    pub fn introduction(&self) -> String {
        let target = self.schema.target().name();
        match self.rules.len() {
            1 => format!("1 rule for {target}, which takes every row."),
            count if self.is_ordered() => {
                format!(
                    "{count} rules for {target}. Of those that a row meets, the one with the lowest \
                     number decides, so each counts only the rows that lower numbers leave."
                )
            }
            count => format!(
                "{count} rules for {target}. No two overlap, so their order does not matter."
            ),
        }
    }

    /// Where missing values go, in a sentence. [`Condition::when_missing`] has each one's details.
    pub fn missing_values(&self) -> &'static str {
        let any = |holds: fn(&Condition) -> bool| self.conditions().any(holds);
        if any(|condition| condition.all_stand_ins().next().is_some()) {
            "Where a value is missing or new, the tree's stand-in columns answer for it; failing those, the row goes the way that most training rows went."
        } else if any(|condition| condition.missing_share().fract() != 0.0) {
            "A row with a missing or new value is divided among the rules that it could meet, in proportion to their training rows."
        } else if any(|condition| condition.missing_share() == 1.0) {
            "A missing or new value meets only the conditions that say \"missing\"."
        } else if self.is_ordered() || self.rules.len() == 1 {
            "A missing or new value meets no condition."
        } else {
            "A missing or new value meets no condition, and the tree answers from the node where the row stops."
        }
    }
}

impl ListedRule<'_> {
    /// Its conditions joined by `and`; `otherwise` for a default rule, or `always` for a lone one.
    pub fn premise(&self) -> String {
        let conditions: Vec<String> = self.conditions().iter().map(Condition::to_string).collect();
        match conditions.is_empty() {
            true if self.number() == 1 => "always".to_owned(),
            true => "otherwise".to_owned(),
            false => conditions.join(" and "),
        }
    }

    /// A sentence for each condition that some known levels may or may not meet.
    pub fn caveats(&self) -> Vec<String> {
        let open = self
            .conditions()
            .iter()
            .filter(|condition| !condition.undecided_levels().is_empty());
        let caveat = |condition: &Condition| {
            let (name, levels) = (
                condition.field().name(),
                condition.names(condition.undecided_levels()),
            );
            format!(
                "No training row came this far with {name} in {{{}}}, which counts as missing: {}.",
                levels.join(", "),
                condition.when_missing()
            )
        };
        open.map(caveat).collect()
    }

    /// The costs, threshold or priors behind its answer, if its rows' plain shares do not explain it.
    pub fn grounds(&self) -> Option<String> {
        let rates = self.rule().borrowed.as_ref().map(ClassCounts::to_vec);
        grounds(&self.list.schema, &self.rule().counts, rates.as_deref())
    }

    /// Whether it is one of a tree's that no training row reached, and so is of little interest.
    pub fn is_empty(&self) -> bool {
        self.rows() == 0.0 && !self.list.is_ordered()
    }

    fn figures(&self) -> String {
        if let Some(targets) = self.moments() {
            return format!(
                "{}, coverage {}",
                spread_and_rows(targets),
                Item::share(self.coverage())
            );
        }
        let Some(confidence) = self.confidence() else {
            return "no training rows".to_owned();
        };
        let [estimate, low, high, coverage] = [
            confidence.estimate(),
            confidence.low(),
            confidence.high(),
            self.coverage(),
        ]
        .map(Item::share);
        let (correct, rows) = (Item::count(self.correct()), Item::count(self.rows()));
        let lift = self
            .lift()
            .map_or("undefined".to_owned(), |lift| format!("{lift:.2}"));
        format!(
            "{correct} of {rows} right: confidence {estimate} ({low} to {high}), coverage {coverage}, lift {lift}"
        )
    }

    /// The rule on one line if it fits, and else a condition to a line; then its figures.
    fn write_block(&self, f: &mut fmt::Formatter<'_>, digits: usize) -> fmt::Result {
        let (number, margin) = (
            format!("{:>digits$}. ", self.number()),
            " ".repeat(digits + 2),
        );
        let whole = self.to_string();
        if self.conditions().is_empty() || margin.len() + whole.width() <= WIDTH {
            write_wrapped(f, &number, &whole)?;
        } else {
            for (index, condition) in self.conditions().iter().enumerate() {
                let lead = if index == 0 {
                    format!("{number}if ")
                } else {
                    format!("{margin}and ")
                };
                write_wrapped(f, &lead, &condition.to_string())?;
            }
            write_wrapped(f, &format!("{margin}then "), self.label())?;
        }
        let rate = self.grounds().map(|rate| format!("probability of {rate}"));
        let remarks = rate
            .into_iter()
            .chain([self.figures()])
            .chain(self.caveats());
        remarks
            .into_iter()
            .try_for_each(|remark| write_wrapped(f, &format!("{margin}  "), &remark))
    }
}

impl fmt::Display for ListedRule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.conditions() {
            [] => write!(f, "{} {}", self.premise(), self.label()),
            _ => write!(f, "if {} then {}", self.premise(), self.label()),
        }
    }
}

impl fmt::Display for RuleList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_wrapped(f, "", &self.introduction())?;
        let digits = self.rules.len().to_string().len();
        let is_short = f.alternate();
        for rule in self.iter().filter(|rule| !(is_short && rule.is_empty())) {
            writeln!(f)?;
            rule.write_block(f, digits)?;
        }
        writeln!(f)?;
        let figures = match self.schema.moments() {
            None => "The figures are of the training rows, with 95% intervals.",
            Some(_) => {
                "A rule answers with the mean of its training rows. Their spread is their standard deviation."
            }
        };
        write_wrapped(f, "", figures)?;
        write_wrapped(f, "", self.missing_values())
    }
}

fn write_wrapped(f: &mut fmt::Formatter<'_>, lead: &str, text: &str) -> fmt::Result {
    f.write_str(&wrap(&as_asked(f, text), lead, &" ".repeat(lead.len())))
}
