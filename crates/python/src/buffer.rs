//! NumPy's columns, through the buffer protocol.

use clearcut_commands::model::dataset::Kind;
use foldhash::HashMap;
use pyo3::buffer::{Element, PyBuffer, PyUntypedBuffer};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::cells::Cells;

/// A one-dimensional array of numbers, with any stride.
pub(crate) struct Buffer(Box<dyn Fn() -> Cells + Send + Sync>);

impl Buffer {
    pub(crate) fn new(array: &Bound<'_, PyAny>) -> PyResult<Self> {
        let buffer = PyUntypedBuffer::get(array)?;
        macro_rules! as_one_of {
            ($cells:ident: $($type:ty),*) => {$(
                if buffer.as_typed::<$type>().is_ok() {
                    let vector = Vector::<$type>::new(buffer.into_typed()?)?;
                    return Ok(Self(Box::new(move || $cells(&vector))));
                }
            )*};
        }
        as_one_of!(floats: f64, f32);
        as_one_of!(integers: i64, i32, i16, i8, u64, u32, u16, u8);
        Err(PyTypeError::new_err("expected an array of numbers"))
    }

    pub(crate) fn cells(&self) -> Cells {
        self.0()
    }
}

fn floats<T: Element + Into<f64>>(vector: &Vector<T>) -> Cells {
    Cells::Quantities(Kind::Numeric, vector.iter().map(Into::into).collect())
}

fn integers<T: Element + Into<i128>>(vector: &Vector<T>) -> Cells {
    // Converting from 64 bits is one instruction, and from 128 a call.
    let number = |whole: T| i64::try_from(whole.into()).unwrap_or(i64::MAX) as f64;
    let exact = || vector.iter().map(|whole| Some(whole.into()));
    Cells::of_integers(vector.iter().map(number).collect(), exact)
}

/// Each key's index among the distinct ones, and the first row of each of those, as 32-bit integers.
#[pyfunction]
pub(crate) fn factorize(keys: PyBuffer<usize>) -> PyResult<(Vec<u8>, Vec<u8>)> {
    let (keys, mut codes, mut rows) = (Vector::new(keys)?, HashMap::default(), Vec::new());
    let code = |(row, key): (usize, usize)| {
        *codes.entry(key).or_insert_with(|| {
            rows.push((row as u32).to_ne_bytes());
            (rows.len() as u32 - 1).to_ne_bytes()
        })
    };
    let codes = Vec::from_iter(keys.iter().enumerate().map(code));
    Ok((codes.into_flattened(), rows.into_flattened()))
}

pub(crate) struct Vector<T>(PyBuffer<T>);

impl<T: Element> Vector<T> {
    pub(crate) fn new(buffer: PyBuffer<T>) -> PyResult<Self> {
        match buffer.dimensions() == 1 && buffer.suboffsets().is_none() {
            true => Ok(Self(buffer)),
            false => Err(PyTypeError::new_err("a column must have one dimension")),
        }
    }

    /// PyO3's safe copy holds the GIL, and so takes one column at a time.
    #[expect(unsafe_code)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = T> {
        let (first, stride) = (self.0.buf_ptr().cast::<T>(), self.0.strides()[0]);
        // SAFETY: the buffer has one dimension and no suboffsets, so the protocol puts a `T` at each
        // of these places for as long as it is held. Any bits make a number.
        let read = move |row| unsafe { first.byte_offset(row * stride).read_unaligned() };
        (0..self.0.shape()[0] as isize).map(read)
    }
}
