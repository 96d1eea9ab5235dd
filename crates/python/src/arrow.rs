//! The columns of an Arrow C stream, with the kinds that their types declare.

use std::collections::hash_map::Entry;
use std::ffi::CStr;

use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, RecordBatchReader};
use arrow_data::{MAX_INLINE_VIEW_LEN, validate_string_view};
use arrow_schema::{ArrowError, DataType, TimeUnit};
use clearcut_commands::model::dataset::Kind;
use clearcut_commands::model::{Error, ErrorKind};
use foldhash::HashMap;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::cells::{Cells, Dictionary, MISSING, SECONDS_A_DAY};
use crate::errors::exception;

const STREAM: &CStr = c"arrow_array_stream";

/// One column, in the stream's own memory.
pub(crate) struct Chunks {
    data_type: DataType,
    is_ordered: bool,
    arrays: Vec<ArrayRef>,
}

/// Each column of the stream in the capsule, with its name.
pub(crate) fn read(capsule: &Bound<'_, PyCapsule>) -> PyResult<Vec<(String, Chunks)>> {
    let pointer = capsule.pointer_checked(Some(STREAM))?;
    #[expect(unsafe_code)]
    // SAFETY: by Arrow's PyCapsule interface, a capsule of this name holds a stream, which its
    // consumer may move out. `from_raw` leaves a released one behind.
    let stream = unsafe { FFI_ArrowArrayStream::from_raw(pointer.cast().as_ptr()) };
    // Some producers belong to the thread that called them.
    let columns = capsule.py().detach(|| columns(stream));
    columns.map_err(unreadable).map_err(exception)
}

fn unreadable(error: ArrowError) -> Error {
    let message = format!("the Arrow data cannot be read: {error}");
    Error::new(ErrorKind::Data, message)
}

fn columns(stream: FFI_ArrowArrayStream) -> Result<Vec<(String, Chunks)>, ArrowError> {
    let reader = RecordBatchStreamReader::try_new(stream)?;
    let schema = reader.schema();
    let batches: Vec<_> = reader.collect::<Result<_, _>>()?;
    let index = schema.metadata().get("pandas");
    let index: serde_json::Value = index.and_then(|it| it.parse().ok()).unwrap_or_default();
    let index = index["index_columns"].as_array().into_iter().flatten();
    let fields = schema.fields().iter().enumerate();
    let fields = fields.filter(|(_, field)| index.clone().all(|name| name != field.name()));
    let columns = fields.map(|(at, field)| {
        let chunks = Chunks {
            data_type: field.data_type().clone(),
            is_ordered: field.dict_is_ordered() == Some(true),
            arrays: batches.iter().map(|it| it.column(at).clone()).collect(),
        };
        (field.name().clone(), chunks)
    });
    Ok(columns.collect())
}

/// The name of the Python type of a cell, unless it is no single value.
fn python_type(data_type: &DataType) -> Option<&'static str> {
    use DataType::*;
    Some(match data_type {
        Boolean => "bool",
        _ if data_type.is_integer() => "int",
        Decimal32(..) | Decimal64(..) | Decimal128(..) => "Decimal",
        Null | Float16 | Float32 | Float64 => "float",
        Duration(_) => "timedelta",
        Utf8 | LargeUtf8 | Utf8View => "str",
        Date32 | Date64 => "date",
        Timestamp(..) => "datetime",
        Time32(_) | Time64(_) => "time",
        Dictionary(_, values) => python_type(values)?,
        _ => return None,
    })
}

impl Chunks {
    pub(crate) fn python_type(&self) -> Option<&'static str> {
        python_type(&self.data_type)
    }

    pub(crate) fn len(&self) -> usize {
        self.arrays.iter().map(|array| array.len()).sum()
    }

    pub(crate) fn cells(&self) -> Result<Cells, Error> {
        use {DataType::*, TimeUnit::*};
        let numbers = |cells| Cells::Quantities(Kind::Numeric, cells);
        let times = |cells| Cells::Quantities(Kind::Time, cells);
        let dates = |cells| Cells::Quantities(Kind::Date, cells);
        if self.data_type == Utf8View {
            return self.views();
        }
        let arrays = self.arrays.iter();
        // Importing checks nothing, and the accessors trust every offset.
        (arrays
            .clone()
            .try_for_each(|it| it.to_data().validate_full()))
        .map_err(unreadable)?;
        Ok(match self.data_type {
            Float16 => numbers(self.numbers::<Float16Type>(Into::into)),
            Float32 => numbers(self.numbers::<Float32Type>(Into::into)),
            Float64 => numbers(self.numbers::<Float64Type>(Into::into)),
            Int8 => numbers(self.numbers::<Int8Type>(Into::into)),
            Int16 => numbers(self.numbers::<Int16Type>(Into::into)),
            Int32 => numbers(self.numbers::<Int32Type>(Into::into)),
            UInt8 => numbers(self.numbers::<UInt8Type>(Into::into)),
            UInt16 => numbers(self.numbers::<UInt16Type>(Into::into)),
            UInt32 => numbers(self.numbers::<UInt32Type>(Into::into)),
            Int64 => self.integers::<Int64Type>(|whole| whole as f64),
            UInt64 => self.integers::<UInt64Type>(|whole| whole as f64),
            Decimal32(_, scale) => self.decimals::<Decimal32Type>(scale),
            Decimal64(_, scale) => self.decimals::<Decimal64Type>(scale),
            Decimal128(_, scale) => self.decimals::<Decimal128Type>(scale),
            Date32 => dates(self.numbers::<Date32Type>(Into::into)),
            Date64 => dates(self.numbers::<Date64Type>(|at| at as f64 / 1e3 / SECONDS_A_DAY)),
            Timestamp(Second, _) => Cells::of_moments(self.seconds::<TimestampSecondType>(0)),
            Timestamp(Millisecond, _) => {
                Cells::of_moments(self.seconds::<TimestampMillisecondType>(3))
            }
            Timestamp(Microsecond, _) => {
                Cells::of_moments(self.seconds::<TimestampMicrosecondType>(6))
            }
            Timestamp(Nanosecond, _) => {
                Cells::of_moments(self.seconds::<TimestampNanosecondType>(9))
            }
            Time32(Second) => times(self.seconds::<Time32SecondType>(0)),
            Time32(_) => times(self.seconds::<Time32MillisecondType>(3)),
            Time64(Microsecond) => times(self.seconds::<Time64MicrosecondType>(6)),
            Time64(_) => times(self.seconds::<Time64NanosecondType>(9)),
            Duration(Second) => numbers(self.seconds::<DurationSecondType>(0)),
            Duration(Millisecond) => numbers(self.seconds::<DurationMillisecondType>(3)),
            Duration(Microsecond) => numbers(self.seconds::<DurationMicrosecondType>(6)),
            Duration(Nanosecond) => numbers(self.seconds::<DurationNanosecondType>(9)),
            Boolean => Cells::of_texts(
                (arrays.flat_map(|it| it.as_boolean()))
                    .map(|truth| Some(if truth? { "true" } else { "false" })),
            ),
            Utf8 => Cells::of_texts(arrays.flat_map(|it| it.as_string::<i32>())),
            LargeUtf8 => Cells::of_texts(arrays.flat_map(|it| it.as_string::<i64>())),
            Dictionary(..) => self.categories()?,
            _ => numbers(vec![f64::NAN; self.len()]),
        })
    }

    fn numbers<T: ArrowPrimitiveType>(&self, number: impl Fn(T::Native) -> f64) -> Vec<f64> {
        let mut cells = Vec::with_capacity(self.len());
        for array in self.arrays.iter().map(|it| it.as_primitive::<T>()) {
            match array.null_count() {
                0 => cells.extend(array.values().iter().map(|&value| number(value))),
                _ => cells.extend(array.iter().map(|value| value.map_or(f64::NAN, &number))),
            }
        }
        cells
    }

    fn integers<T: ArrowPrimitiveType<Native: Into<i128>>>(
        &self,
        number: impl Fn(T::Native) -> f64,
    ) -> Cells {
        let all = self.arrays.iter().flat_map(|it| it.as_primitive::<T>());
        Cells::of_integers(self.numbers::<T>(number), || all.map(|it| Some(it?.into())))
    }

    /// Parsing rounds once, as it does for the same digits in a file.
    fn decimals<T: ArrowPrimitiveType<Native: Into<i128>>>(&self, scale: i8) -> Cells {
        let spelled = |digits: T::Native| format!("{}e{}", digits.into(), -i32::from(scale));
        let number = |digits| spelled(digits).parse().unwrap_or(f64::NAN);
        match scale {
            0 => self.integers::<T>(|whole| whole.into() as f64),
            _ => Cells::Quantities(Kind::Numeric, self.numbers::<T>(number)),
        }
    }

    /// Of ticks with this many decimal places.
    fn seconds<T: ArrowPrimitiveType<Native: Into<i64>>>(&self, places: u32) -> Vec<f64> {
        let second = 10_i64.pow(places);
        self.numbers::<T>(|ticks| {
            let ticks: i64 = ticks.into();
            (ticks / second) as f64 + (ticks % second) as f64 / second as f64
        })
    }

    /// A short text lies wholly in its view, so only the first of equal views is checked and read.
    fn views(&self) -> Result<Cells, Error> {
        let (mut dictionary, mut short) = (Dictionary::default(), HashMap::default());
        let mut codes = Vec::with_capacity(self.len());
        for array in self.arrays.iter().map(|it| it.as_string_view()) {
            for (row, &view) in array.views().iter().enumerate() {
                let mut read = || {
                    validate_string_view(&[view], array.data_buffers()).map_err(unreadable)?;
                    Ok::<_, Error>(dictionary.code(array.value(row)))
                };
                codes.push(match short.entry(view) {
                    _ if array.is_null(row) => MISSING,
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) if view as u32 <= MAX_INLINE_VIEW_LEN => {
                        *new.insert(read()?)
                    }
                    Entry::Vacant(_) => read()?,
                });
            }
        }
        Ok(Cells::Levels(Kind::Nominal, dictionary.into_texts(), codes))
    }

    /// Each chunk may have a dictionary of its own.
    fn categories(&self) -> Result<Cells, Error> {
        let (mut dictionary, mut codes) = (Dictionary::default(), Vec::with_capacity(self.len()));
        for array in self.arrays.iter().map(|it| it.as_any_dictionary()) {
            let code = |text: Option<String>| text.map_or(MISSING, |text| dictionary.code(&text));
            let levels = Self::of(array.values().clone()).cells()?.into_texts()?;
            let levels: Vec<u32> = levels.into_iter().map(code).collect();
            if levels.is_empty() {
                codes.resize(codes.len() + array.len(), MISSING);
                continue;
            }
            let keys = array.normalized_keys().into_iter().enumerate();
            codes.extend(keys.map(|(row, key)| match array.keys().is_valid(row) {
                true => levels[key],
                false => MISSING,
            }));
        }
        Ok(Cells::of_categories(
            self.is_ordered,
            dictionary.into_texts(),
            codes,
        ))
    }

    fn of(array: ArrayRef) -> Self {
        Self {
            data_type: array.data_type().clone(),
            is_ordered: false,
            arrays: vec![array],
        }
    }
}
