//! A car's category, which fills in and limits its figures.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Car, Figure};
use crate::params::Document;

/// Where TORCS and Speed Dreams keep categories, below their data folders. In TORCS's source tree
/// each has a folder of its own there.
const CATEGORY_FOLDERS: [&str; 2] = ["categories", "cars/categories"];

/// In a game's data, or else beside the car.
pub fn find_category(name: &str, car: &Document, data_folders: &[PathBuf]) -> Option<PathBuf> {
    if name.contains(['/', '\\']) {
        return None;
    }
    let in_data = data_folders.iter().flat_map(|data| CATEGORY_FOLDERS.map(|it| data.join(it)));
    let folders = in_data.chain(car.file.parent().map(PathBuf::from));
    let file = format!("{name}.xml");
    let mut files = folders.flat_map(|folder| [folder.join(&file), folder.join(name).join(&file)]);
    files.find(|file| file.is_file() && *file != car.file)
}

impl Car {
    /// The category fills in what the car leaves out, and limits the rest.
    pub fn limit_to(&mut self, category: &Document) {
        let limited = if is_of_torcs(&category.file) { limited_in_torcs } else { limited };
        let category = &category.root;
        let Car { numbers, texts, .. } = Car::from_params("", category);
        for (path, limits) in numbers {
            self.numbers
                .entry(path)
                .and_modify(|own| *own = limited(*own, limits))
                .or_insert(limits);
        }
        let choices: HashMap<String, &str> = (category.flatten().into_iter())
            .filter_map(|(section, it)| {
                Some((format!("{section}/{}", it.name), it.choices.as_deref()?))
            })
            .collect();
        for (path, text) in texts {
            let mut allowed = choices.get(&path).into_iter().flat_map(|choices| choices.split(','));
            if !self.texts.get(&path).is_some_and(|own| allowed.any(|choice| choice == own)) {
                self.texts.insert(path, text);
            }
        }
    }
}

/// By where a category's file lies.
fn is_of_torcs(file: &Path) -> bool {
    let [of_torcs, of_speed_dreams] = CATEGORY_FOLDERS;
    let Some(folder) = file.parent() else { return false };
    let has_own_folder = folder.file_name() == file.file_stem();
    has_own_folder || (folder.ends_with(of_torcs) && !folder.ends_with(of_speed_dreams))
}

/// Where the two ranges do not meet, TORCS takes the top of the lower one.
fn limited_in_torcs(own: Figure, limits: Figure) -> Figure {
    let (min, max) = (own.min.max(limits.min), own.max.min(limits.max));
    Figure { value: own.value.max(min).min(max), min: min.min(max), max }
}

/// There Speed Dreams takes the category's.
fn limited(own: Figure, limits: Figure) -> Figure {
    let shared = (own.min.max(limits.min), own.max.min(limits.max));
    let (min, max) = if shared.0 <= shared.1 { shared } else { (limits.min, limits.max) };
    Figure { value: own.value.max(min).min(max), min, max }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_category_fills_in_and_limits() {
        let parse = |body: &str| {
            let xml = format!("<params><section name='Car'>{body}</section></params>");
            Document::parse(xml.as_bytes(), Path::new("cars/categories/A.xml")).unwrap()
        };
        let own = parse(
            "<attnum name='mass' val='700' min='600' max='1200'/>
             <attnum name='low' val='10'/> <attnum name='high' val='90' min='80'/>
             <attstr name='allowed' val='b'/> <attstr name='forbidden' val='c'/>",
        );
        let mut category = parse(
            "<attnum name='mass' val='1000' min='800' max='2000'/> <attnum name='tank' val='80'/>
             <attnum name='low' val='50' min='30' max='70'/> <attnum name='high' val='50' min='30' max='70'/>
             <attstr name='allowed' val='a' in='a,b'/> <attstr name='forbidden' val='a' in='a,b'/>",
        );
        let mut car = Car::from_params("car", &own.root);
        car.limit_to(&category);
        assert_eq!(car.numbers["Car/mass"], Figure { value: 800.0, min: 800.0, max: 1200.0 });
        assert_eq!(car.numbers["Car/low"], Figure { value: 30.0, min: 30.0, max: 70.0 });
        assert_eq!(car.numbers["Car/high"], Figure { value: 70.0, min: 30.0, max: 70.0 });
        assert_eq!(car.number("Car", "tank"), Some(80.0));
        assert_eq!(
            [car.text("Car", "allowed"), car.text("Car", "forbidden")],
            [Some("b"), Some("a")]
        );

        category.file = "torcs/categories/A.xml".into();
        let mut car = Car::from_params("car", &own.root);
        car.limit_to(&category);
        assert_eq!([car.number("Car", "low"), car.number("Car", "high")], [Some(10.0), Some(70.0)]);
    }
}
