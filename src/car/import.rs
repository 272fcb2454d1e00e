//! Builds a car from its XML file and its category's, as the games do.

use std::collections::HashMap;
use std::path::PathBuf;

use super::{Car, find_category, is_car_section};
use crate::params::{
    Attribute, Document, Inspector, Kind, Problem, Section, Unit, ignored, squash,
};

/// Fails where no car can be built. Whatever else is wrong goes to the inspector. `examples` show
/// how the keys are spelt.
pub fn import(
    document: Document,
    data_folders: &[PathBuf],
    examples: &[Car],
    inspector: &Inspector,
) -> Result<Car, Problem> {
    let document = document.complete(&[])?;
    document.root.refuse_repeats()?;
    document.oddities.iter().for_each(|oddity| inspector.warn(oddity.clone()));
    let name = document.file.file_stem().unwrap_or_default().to_string_lossy();
    let mut car = Car::from_params(&name, &document.root);
    inspect(&document.root, examples, inspector);
    inspector.verdict()?;
    let category = inspector.fields(&document.root).child("Car").attribute("category", Kind::Text);
    let category = category.ok_or_else(|| {
        document.root.problem("it is no car: it has no \"category\" in a section \"Car\"")
    })?;
    match find_category(&category.value, &document, data_folders) {
        Some(file) => {
            let own = car.clone();
            car.limit_to(&Document::read(&file)?);
            warn_of_limits(&document.root, &own, &car, inspector);
        }
        None => inspector.warn(category.problem(format!(
            "cannot find the category \"{}\", so the games' defaults stand in for its figures; \
             --data names a game's data folder",
            category.value
        ))),
    }
    Ok(car)
}

/// Notes each figure that the category has moved.
fn warn_of_limits(root: &Section, own: &Car, merged: &Car, inspector: &Inspector) {
    for (section, attribute) in root.flatten() {
        let figure = |car: &Car| car.number(&section, &attribute.name);
        let Some((wanted, taken)) = figure(own).zip(figure(merged)) else { continue };
        // The two files may give one bound in different units.
        if (taken - wanted).abs() <= 1e-5 * wanted.abs() {
            continue;
        }
        let unit = attribute.unit.as_deref().unwrap_or_default();
        let bound = (f64::from(taken) / Unit::parse(unit).in_si * 1e4).round() / 1e4;
        let (side, verb) = if taken > wanted { ("below", "lifts") } else { ("above", "lowers") };
        inspector.warn(attribute.problem(format!(
            "\"{}\" is {side} its category's range, so the game {verb} it to {}",
            attribute.name,
            format!("{bound} {unit}").trim_end()
        )));
    }
}

/// Notes the keys and numbers that the games would not read as they were meant.
fn inspect(root: &Section, examples: &[Car], inspector: &Inspector) {
    let mut spellings: HashMap<String, Vec<&str>> = HashMap::new();
    for path in examples.iter().flat_map(|car| car.numbers.keys().chain(car.texts.keys())) {
        spellings.entry(squash(path).collect()).or_default().push(path);
    }
    for (section, attribute) in root.flatten() {
        let path = format!("{section}/{}", attribute.name);
        let known = spellings.get(&squash(&path).collect::<String>());
        if let Some(known) = known.filter(|known| !known.contains(&path.as_str())) {
            inspector.warn(attribute.problem(ignored(&path, known[0])));
        } else if is_car_section(&section) && attribute.kind == Kind::Number {
            inspect_number(attribute, inspector);
        }
    }
}

fn inspect_number(attribute: &Attribute, inspector: &Inspector) {
    for number in [&attribute.min, &attribute.max].into_iter().flatten().chain([&attribute.value]) {
        inspector.check_number(attribute, number);
    }
    let Some(written) = attribute.unit.as_deref() else { return };
    // Real cars hold unknown units. They count as 1, which matters only if another was meant.
    let read = Unit::parse(written);
    let tidied = written.replace(' ', "").to_lowercase().replace("pa", "Pa").replace("kn", "kN");
    if read.dimension.is_none() && Unit::parse(&tidied).in_si != read.in_si {
        let cause =
            format!("the games do not know the unit \"{written}\"; did you mean \"{tidied}\"?");
        inspector.warn(attribute.problem(cause));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures;

    #[test]
    #[ignore = "needs TORCS"]
    fn every_car_of_torcs_agrees_with_its_recording() {
        let (data, cars) = ([PathBuf::from("/usr/share/games/torcs")], fixtures::cars());
        for recorded in &cars {
            let file = data[0].join(format!("cars/{0}/{0}.xml", recorded.name));
            let inspector = Inspector::default();
            let car = import(Document::read(&file).unwrap(), &data, &cars, &inspector).unwrap();
            assert_eq!(car.texts, recorded.texts, "{}", car.name);
            assert!(car.numbers.keys().eq(recorded.numbers.keys()), "{}", car.name);
            for ((path, ours), theirs) in car.numbers.iter().zip(recorded.numbers.values()) {
                let [a, b] = [ours, theirs].map(|figure| [figure.value, figure.min, figure.max]);
                let agree = a.iter().zip(b).all(|(a, b)| (a - b).abs() <= 1e-5 * b.abs());
                assert!(agree, "{} {path}: {ours:?} is not {theirs:?}", car.name);
            }
        }
    }
}
