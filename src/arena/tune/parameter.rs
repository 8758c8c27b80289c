//! An option to be tuned, and lists of them.

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use anyhow::{Context, bail, ensure};
use csv::StringRecord;

use crate::arena::read_settings;

const COLUMNS: [&str; 7] = ["name", "type", "start", "min", "max", "step", "rate"];
const REQUIRED_COLUMNS: usize = 5;
const LAYOUT: &str = "NAME,TYPE,START,MIN,MAX[,STEP[,RATE]], such as margin,int,100,0,400";
/// Larger integers would not survive as floating-point numbers.
const LARGEST: f64 = 1e15;
/// The default step is this share of the range.
const DEFAULT_STEP_SHARE: f64 = 0.05;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Parameter {
    pub name: String,
    pub is_integer: bool,
    pub start: f64,
    pub min: f64,
    pub max: f64,
    /// How far each side of a pair of games is from the current value, at the end of the run.
    pub step: f64,
    /// The share of a step that one net win moves the value, at the end of the run.
    pub rate: Option<f64>,
}

impl Parameter {
    fn from_fields(fields: &[&str]) -> anyhow::Result<Self> {
        let [name, kind, start, min, max, ref optional @ ..] = *fields else { bail!("expected {LAYOUT}") };
        ensure!(optional.iter().skip(2).all(|field| field.is_empty()), "expected {LAYOUT}");
        let is_name = !name.is_empty() && !name.contains(|c: char| c.is_control() || "{}".contains(c));
        ensure!(is_name, "{name:?} cannot be the name of a parameter");
        let is_integer = kind.eq_ignore_ascii_case("int");
        ensure!(
            is_integer || kind.eq_ignore_ascii_case("float"),
            "the type of {name} is {kind:?}: expected int or float"
        );
        let number = |text: &str| {
            let number = text.parse().ok().filter(|number: &f64| number.abs() <= LARGEST);
            let advice =
                if text.contains(',') { ": write it with a decimal point and no commas" } else { "" };
            number.with_context(|| format!("{name} has {text:?} where a number should be{advice}"))
        };
        let optional = |index: usize| {
            optional.get(index).filter(|text| !text.is_empty()).map(|text| number(text)).transpose()
        };
        let (start, min, max) = (number(start)?, number(min)?, number(max)?);
        ensure!(min < max, "the least value of {name} must be below its greatest");
        ensure!((min..=max).contains(&start), "{name} starts at {start}, outside {min} to {max}");
        ensure!(
            !is_integer || min.fract() == 0.0 && max.fract() == 0.0,
            "{name} is an int, so its range must be whole numbers"
        );
        let least_step = if is_integer { 0.5 } else { 0.0 };
        let step = optional(0)?.unwrap_or((DEFAULT_STEP_SHARE * (max - min)).max(least_step));
        ensure!(
            step > 0.0 && step <= max - min,
            "the step of {name} must be above 0 and no wider than its range"
        );
        let rate = optional(1)?;
        ensure!(
            rate.is_none_or(|rate| rate > 0.0 && rate <= 1.0),
            "the rate of {name} must be above 0 and at most 1"
        );
        Ok(Self { name: name.to_owned(), is_integer, start, min, max, step, rate })
    }

    /// Reads CSV with one parameter a row, and commas, semicolons or tabs between its cells.
    /// A header row may give the columns in another order.
    pub fn read_list(source: impl Read) -> anyhow::Result<Vec<Self>> {
        let text = read_settings(source)?;
        // A name or a title comes first in a row, so the first of these marks is the one between cells.
        let mut content = text.lines().filter(|line| !line.starts_with('#')).flat_map(str::bytes);
        let delimiter = content.find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter);
        reader.has_headers(false).flexible(true).trim(csv::Trim::All).comment(Some(b'#'));
        let mut rows = reader.from_reader(text.as_bytes()).into_records().collect::<Result<Vec<_>, _>>()?;
        rows.retain(|row| row.iter().any(|field| !field.is_empty()));
        let has_header = rows
            .first()
            .is_some_and(|row| row.iter().all(|field| field.parse::<f64>().is_err()) && row.len() > 1);
        let places = has_header.then(|| column_places(&rows.remove(0))).transpose()?;
        let parse = |(index, row): (usize, &StringRecord)| {
            let fields: Vec<_> = match &places {
                None => row.iter().collect(),
                Some(places) => {
                    places.iter().map(|place| place.and_then(|place| row.get(place)).unwrap_or("")).collect()
                }
            };
            let filled = |field: &&str| !field.is_empty();
            let is_all_used =
                row.iter().filter(filled).count() == fields.iter().copied().filter(filled).count();
            ensure!(is_all_used, "parameter {} has a cell in no column of the header", index + 1);
            Self::from_fields(&fields).with_context(|| format!("parameter {}", index + 1))
        };
        let parameters = rows.iter().enumerate().map(parse).collect::<anyhow::Result<Vec<_>>>()?;
        ensure!(!parameters.is_empty(), "there is no parameter in it");
        Ok(parameters)
    }

    /// `value` as an engine is given it: within the range, and whole or with six digits of the range.
    /// An integer is rounded up if its fraction is at least `1 - dither`.
    pub(super) fn settle(&self, value: f64, dither: f64) -> f64 {
        let scale = 10_f64.powf((6.0 - (self.max - self.min).log10().floor()).clamp(0.0, 100.0));
        let rounded =
            if self.is_integer { (value + dither).floor() } else { (value * scale).round() / scale };
        // Adding zero turns -0 into 0.
        rounded.clamp(self.min, self.max) + 0.0
    }
}

/// Where each of [`COLUMNS`] is in a file with this header.
fn column_places(header: &StringRecord) -> anyhow::Result<[Option<usize>; 7]> {
    let mut places = [None; 7];
    for (place, title) in header.iter().enumerate().filter(|(_, title)| !title.is_empty()) {
        let column = COLUMNS.iter().position(|column| title.eq_ignore_ascii_case(column));
        let column =
            column.with_context(|| format!("its column {title:?} is none of {}", COLUMNS.join(", ")))?;
        ensure!(places[column].replace(place).is_none(), "it has the column {title:?} twice");
    }
    let missing = COLUMNS.iter().zip(places).take(REQUIRED_COLUMNS).find(|(_, place)| place.is_none());
    missing.map_or(Ok(places), |(column, _)| bail!("its header has no column {column:?}"))
}

impl FromStr for Parameter {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        Self::from_fields(&text.split(',').map(str::trim).collect::<Vec<_>>())
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, is_integer, start, min, max, step, rate } = self;
        write!(f, "{name},{},{start},{min},{max},{step}", if *is_integer { "int" } else { "float" })?;
        rate.map_or(Ok(()), |rate| write!(f, ",{rate}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_as_a_spreadsheet_saves_it() {
        let text = "\u{feff}Name,Type,Start,Min,Max,Step,Rate\r\n# margins\r\n\"a b\", INT, 3, 0, 4,,\r\n,,\r\nc,float,0.5,-1,1,0.2,0.002";
        let list = Parameter::read_list(text.as_bytes()).unwrap();
        assert_eq!(
            list.iter().map(ToString::to_string).collect::<Vec<_>>(),
            ["a b,int,3,0,4,0.5", "c,float,0.5,-1,1,0.2,0.002"]
        );
    }

    #[test]
    fn cells_may_be_parted_by_semicolons_or_tabs_but_a_decimal_comma_is_named() {
        for delimiter in [";", "\t"] {
            let text = "# a, b\nname,type,start,min,max\nc,float,0.5,-1,1".replace(',', delimiter);
            assert_eq!(Parameter::read_list(text.as_bytes()).unwrap()[0].to_string(), "c,float,0.5,-1,1,0.1");
            let error = Parameter::read_list(text.replace('.', ",").as_bytes()).unwrap_err();
            assert!(format!("{error:#}").contains("decimal point"), "{error:#}");
        }
    }

    #[test]
    fn a_header_says_which_column_is_which() {
        let read = |text: &str| Parameter::read_list(text.as_bytes()).map(|list| list[0].to_string()).ok();
        assert_eq!(read("name,min,max,start,type,rate\na,0,40,3,int,0.5").unwrap(), "a,int,3,0,40,2,0.5");
        assert_eq!(read("name,type,start,min,max,stpe\na,int,3,0,40,1"), None);
        assert_eq!(read("name,type,start,min,max\na,float,0,5,0,1"), None);
        let unnamed = Parameter::read_list("type,start,min,max\nint,3,0,40".as_bytes()).unwrap_err();
        assert_eq!(unnamed.to_string(), "its header has no column \"name\"");
        assert_eq!(read("min,int,3,0,40").unwrap(), "min,int,3,0,40,2");
    }

    #[test]
    fn nonsense_is_refused() {
        for bad in [
            "",
            "a,1,0,2",
            "a,real,1,0,2",
            "a,int,3,0,2",
            "a,int,1,1,1",
            "a,int,1,0.5,2",
            "a,float,nan,0,2",
            "a,int,1,0,2,0",
            "a,int,1,0,2,1,2",
            "a,float,0,5,0,0,1,0",
        ] {
            assert!(bad.parse::<Parameter>().is_err(), "{bad}");
        }
    }

    #[test]
    fn values_are_kept_short_and_in_range() {
        let [int, float] = ["a,int,0,-5,5", "a,float,0,-1,1"].map(|text| text.parse::<Parameter>().unwrap());
        assert_eq!([int.settle(2.3, 0.6), int.settle(2.3, 0.8), int.settle(9.0, 0.0)], [2.0, 3.0, 5.0]);
        assert_eq!([0.1 + 0.2, -1e-9].map(|value| float.settle(value, 0.5).to_string()), ["0.3", "0"]);
    }
}
