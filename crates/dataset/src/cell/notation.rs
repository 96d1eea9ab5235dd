//! The two ways to write a number, and the two ways to write a date.

/// The mark before a number's fraction. The other mark may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

/// Which comes first in a date such as 01/02/2024.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DateOrder {
    /// 31/01/2024
    DayFirst,
    /// 01/31/2024
    MonthFirst,
}

/// One of the two ways to read a number or a date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Side {
    /// A decimal point, or the day first.
    #[default]
    First,
    /// A decimal comma, or the month first.
    Second,
}

impl Side {
    pub(crate) fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

impl From<Decimal> for Side {
    fn from(decimal: Decimal) -> Self {
        match decimal {
            Decimal::Point => Self::First,
            Decimal::Comma => Self::Second,
        }
    }
}

impl From<DateOrder> for Side {
    fn from(order: DateOrder) -> Self {
        match order {
            DateOrder::DayFirst => Self::First,
            DateOrder::MonthFirst => Self::Second,
        }
    }
}

/// What a text means when read each way: NaN where it cannot be read so.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Readings(pub(crate) [f64; 2]);

/// What a text shows about the way it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Evidence {
    /// Both ways agree.
    None,
    /// It can be read in this way alone.
    Only(Side),
    /// The two ways differ. For a number, the side takes its mark as the decimal mark.
    Ambiguous(Side),
}

impl Readings {
    pub(crate) fn both(value: f64) -> Self {
        Self([value; 2])
    }

    pub(crate) fn new(first: Option<f64>, second: Option<f64>) -> Option<Self> {
        first.or(second)?;
        Some(Self([first, second].map(|value| value.unwrap_or(f64::NAN))))
    }

    #[inline]
    pub(crate) fn get(self, side: Side) -> f64 {
        match side {
            Side::First => self.0[0],
            Side::Second => self.0[1],
        }
    }

    #[inline]
    pub(crate) fn evidence(self) -> Evidence {
        match self.0 {
            [first, second] if first == second => Evidence::None,
            [_, second] if second.is_nan() => Evidence::Only(Side::First),
            [first, _] if first.is_nan() => Evidence::Only(Side::Second),
            [first, second] if first.abs() < second.abs() => Evidence::Ambiguous(Side::First),
            _ => Evidence::Ambiguous(Side::Second),
        }
    }
}
