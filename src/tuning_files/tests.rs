use std::fs;

use super::*;

const CAR: &str = r#"<params><section name="Rear Wing">
    <attnum name="angle" unit="deg" min="2" max="18" val="14"/><attnum name="area" min="0" max="1" val="0.7"/>
    </section></params>"#;

fn car() -> Car {
    Car::from_params(
        "racer",
        &Document::parse(CAR.as_bytes(), Path::new("racer.xml")).unwrap().root,
    )
}

/// A file whose one attribute stands on line 3.
fn file_with(section: &str, attribute: &str) -> String {
    format!("<params>\n<section name=\"{section}\">\n{attribute}\n</section>\n</params>\n")
}

fn pace(percent: u32) -> String {
    file_with("Driver", &format!(r#"<attnum name="pace" unit="%" val="{percent}"/>"#))
}

/// Loads files that are named by their paths below the folders `installed` and `user`.
fn load_files(files: &[(&str, String)]) -> (Tuning, Vec<Problem>) {
    let root = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let file = root.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    let folders = ["installed", "user"].map(|folder| root.path().join(folder));
    load(&layers(&folders, "racer", "oval", "3"), &car())
}

#[test]
fn each_layer_wins_over_those_below_and_the_users_folder_over_the_installed() {
    let order = [
        "installed/default.xml",
        "user/default.xml",
        "installed/racer/default.xml",
        "user/racer/default.xml",
        "installed/racer/oval.xml",
        "user/racer/oval.xml",
    ];
    let mut files = vec![("user/other/default.xml", pace(50)), ("user/racer/street.xml", pace(50))];
    for (name, percent) in order.into_iter().zip(90..) {
        files.push((name, pace(percent)));
        let (tuning, problems) = load_files(&files);
        assert_eq!(problems, []);
        assert!((tuning.driver.pace - percent as f32 / 100.0).abs() < 1e-6, "{name}");
    }
}

#[test]
fn a_slots_pace_multiplies_the_others() {
    let files = [
        ("user/default.xml", pace(80)),
        ("installed/3/default.xml", pace(60)),
        ("user/3/default.xml", pace(90)),
    ];
    assert!((load_files(&files).0.driver.pace - 0.72).abs() < 1e-6);
}

#[test]
fn a_slots_handicap_comes_on_top_unless_the_user_gives_the_slot_a_pace() {
    let slower =
        |it| file_with("Driver", &format!(r#"<attnum name="slower" unit="%" val="{it}"/>"#));
    let mut files = vec![("user/default.xml", slower(10)), ("installed/3/default.xml", slower(20))];
    assert!((load_files(&files).0.driver.slower - 0.32).abs() < 1e-6);
    files.push(("user/3/default.xml", pace(400)));
    assert!((load_files(&files).0.driver.slower - 0.32).abs() < 1e-6);
    // As a user of an earlier release did, to have the slot at full speed.
    files[2].1 = pace(100);
    assert!((load_files(&files).0.driver.slower - 0.1).abs() < 1e-6);
}

#[test]
fn a_users_own_pace_for_a_slot_drops_its_installed_character() {
    let installed = r#"<params><section name="Driver"><attnum name="slower" val="0.1"/></section>
        <section name="Character"><attnum name="mistakes" val="3"/></section></params>"#;
    let mut files = vec![("installed/3/default.xml", installed.to_owned())];
    files.push((
        "user/3/default.xml",
        file_with("Character", r#"<attnum name="reaction" val="1"/>"#),
    ));
    let character = load_files(&files).0.character;
    assert_eq!((character.mistakes, character.reaction), (3.0, 1.0));
    files[1].1 = file_with("Driver", r#"<attnum name="lap time" val="90"/>"#);
    assert_eq!(load_files(&files).0.character, Tuning::default().character);
}

#[test]
fn the_rival_is_found_as_the_human_or_by_a_name() {
    let field = [("bt 10", false), ("bt 1", false), ("Tom & Jerry", true), ("Human", false)];
    let field = field.map(|(name, is_human)| (name.to_owned(), is_human));
    let cases =
        [("human", 2), ("tom & jerry", 2), ("bt", 0), (" BT 1", 1), ("b", 9), ("nobody", 9)];
    for (name, index) in cases {
        let line = format!(r#"<attstr name="match" val="{}"/>"#, name.replace('&', "&amp;"));
        let (tuning, problems) = load_files(&[("user/default.xml", file_with("Driver", &line))]);
        assert_eq!((tuning.rival_among(&field).unwrap_or(9), problems), (index, vec![]), "{name}");
    }
}

#[test]
fn a_fault_is_named_with_its_line_and_the_layer_below_applies() {
    let cases = [
        ("Driver", r#"<attnum name="pase" unit="%" val="60"/>"#, r#"did you mean "pace"?"#),
        ("driver", r#"<attnum name="pace" unit="%" val="60"/>"#, r#"did you mean "Driver"?"#),
        ("Driver", r#"<attnum name="pace" unit="%" val="fast"/>"#, "not a number"),
        ("Driver", r#"<attnum name="pace" unit="%" val="NaN"/>"#, "not a number"),
        ("Driver", r#"<attnum name="pace" unit="%" val="60,5"/>"#, "decimal point"),
        ("Driver", r#"<attnum name="pace" unit="%" val="40"/>"#, "outside 50 to 100 %"),
        ("Driver", r#"<attnum name="pace" val="60"/>"#, r#"is unit="%" missing?"#),
        ("Driver", r#"<attnum name="pace" unit="m" val="0.6"/>"#, r#"given in "m""#),
        ("Driver", r#"<attstr name="pace" val="0.6"/>"#, "<attnum>"),
        ("Driver", r#"<attnum name="pace" val=0.6/>"#, ""),
        ("Driver", r#"<attnum name="match" val="1"/>"#, "<attstr>"),
        ("Driver", r#"<attstr name="mach" val="human"/>"#, r#"did you mean "match"?"#),
        ("Rear Wing", r#"<attnum name="angle" unit="deg" val="1"/>"#, "outside 2 to 18 deg"),
        ("Rear Wing", r#"<attnum name="area" val="0.1"/>"#, "nothing that a setup may change"),
        ("Front Wing", r#"<attnum name="angle" val="0.1"/>"#, "racer has no"),
    ];
    for (section, attribute, cause) in cases {
        let files = [
            ("user/default.xml", pace(80)),
            ("user/racer/default.xml", file_with(section, attribute)),
        ];
        let (tuning, problems) = load_files(&files);
        let [problem] = problems.as_slice() else { panic!("{attribute}: {problems:?}") };
        let message = problem.to_string();
        assert!(message.contains("racer/default.xml:3: ") && message.contains(cause), "{message}");
        assert!(
            (tuning.driver.pace - 0.8).abs() < 1e-6 && tuning.setup.iter().count() == 0,
            "{attribute}"
        );
    }
}

#[test]
fn a_file_from_a_later_release_is_refused_whole() {
    let (tuning, problems) =
        load_files(&[("user/default.xml", pace(70).replace("<params", "<params version=\"2\""))]);
    assert_eq!(tuning, Tuning::default());
    assert!(problems[0].cause.contains("format version 2"));
}

#[test]
fn a_setup_section_changes_the_car() {
    let wing = file_with("Rear Wing", r#"<attnum name="angle" unit="deg" val="5"/>"#);
    let (tuning, _) = load_files(&[("user/racer/oval.xml", wing)]);
    let angle = car().with_setup(&tuning.setup).number("Rear Wing", "angle").unwrap();
    assert!((angle.to_degrees() - 5.0).abs() < 1e-4);
}

#[test]
fn the_default_file_holds_every_key_and_changes_nothing() {
    let count = |xml: &str| {
        Document::parse(xml.as_bytes(), Path::new("default.xml")).unwrap().root.flatten().len()
    };
    let all_set = default_xml().replace("<!-- <att", "<att").replace("/> -->", "/>");
    assert_eq!((count(&default_xml()), count(&all_set)), (0, Tuning::keys().len() + 1));
    let (mut tuning, problems) = load_files(&[("user/default.xml", all_set)]);
    assert_eq!((problems, tuning.rival.take().as_deref()), (vec![], Some("human")));
    for (key, value) in tuning.entries() {
        assert!((*value - key.to_si(key.default)).abs() <= 1e-6 * value.abs(), "{}", key.name);
    }
}

/// The page's last part is made from the declarations. `UNSTUCK_WRITE_DOCS=1 cargo test` rewrites it.
fn manual_page() -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/tuning.md")).unwrap()
}

#[test]
fn the_manuals_first_example_suits_each_games_usual_car() {
    let page = manual_page();
    let xml = page.split("```xml\n").nth(1).unwrap().split("```").next().unwrap();
    let document = Document::parse(xml.as_bytes(), Path::new("example")).unwrap();
    for name in ["car1-trb1", "sc-cavallo-360"] {
        let car = crate::catalogue::car(name, None).unwrap();
        assert_eq!(Tuning::default().apply(&document, Some(&car)), []);
    }
}

#[test]
fn the_manual_lists_every_figure_that_a_setup_may_change() {
    let page = manual_page();
    let table = page.split("## Setup").nth(1).unwrap().split("\n## ").next().unwrap();
    let rows: Vec<_> = table.lines().filter_map(|line| line.split_once("` | ")).collect();
    for setting in crate::car::Setting::all() {
        let (section, key) = (setting.section(), format!("`{}`", setting.key()));
        let is_its_section = |name: &str| {
            let name = name.trim_start_matches('…');
            section.ends_with(name)
                || name.strip_suffix('N').is_some_and(|it| section.starts_with(it))
        };
        let names_it = |(sections, keys): &(&str, &str)| {
            sections.split('`').skip(1).any(is_its_section) && keys.contains(&key)
        };
        assert!(rows.iter().any(names_it), "{section}/{key}");
    }
}

#[test]
fn the_reference_page_shows_the_declarations() {
    const HEADING: &str = "## Reference\n";
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/tuning.md");
    let written = fs::read_to_string(&page).unwrap();
    let mut wanted = written.split_once(HEADING).unwrap().0.to_owned() + HEADING;
    for keys in Tuning::keys().chunk_by(|a, b| a.section == b.section) {
        wanted += &format!(
            "\n### {}\n\n| Key | Unit | Default | Range | Effect |\n|---|---|---|---|---|\n",
            keys[0].section
        );
        for key in keys {
            let (least, most) = (key.range.start(), key.range.end());
            wanted += &format!(
                "| `{}` | {} | {} | {least} to {most} | {} |\n",
                key.name, key.unit, key.default, key.effect
            );
        }
    }
    if std::env::var_os("UNSTUCK_WRITE_DOCS").is_some() {
        fs::write(&page, wanted).unwrap();
    } else {
        assert!(
            written == wanted,
            "docs/tuning.md is out of date: run UNSTUCK_WRITE_DOCS=1 cargo test reference_page"
        );
    }
}
