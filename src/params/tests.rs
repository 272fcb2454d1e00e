use std::fs;
use std::path::Path;

use super::*;

const CLEAN: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<params>\n<section name=\"Café\">\n\
                     <attnum name=\"a\" unit=\"cm\" val=\"50\"/>\n</section>\n</params>\n";

fn parse<T: AsRef<[u8]>>(xml: T) -> Result<Document, Problem> {
    Document::parse(xml.as_ref(), Path::new("file.xml"))
}

#[track_caller]
fn assert_refused(outcome: Result<Document, Problem>, cause: &str) {
    let problem = outcome.map(drop).unwrap_err().to_string();
    assert!(problem.contains(cause), "no \"{cause}\" in: {problem}");
}

fn with_entities(declarations: &str, body: &str) -> String {
    format!("<!DOCTYPE params SYSTEM 'params.dtd' [{declarations}]>\n<params>{body}</params>")
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{CLEAN}");
    let forms: [Vec<u8>; 7] = [
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        marked.clone().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        format!("  {}", CLEAN.replace("\"50\"", "\" 50 \"").replace("val=", "val = ")).into(),
        CLEAN.replace('é', "&#xe9;").into(),
    ];
    for bytes in forms {
        let root = parse(&bytes).unwrap().root;
        let attribute = root.section("Café").unwrap().attribute("a").unwrap();
        assert_eq!((attribute.quantity("m"), attribute.line), (Ok(0.5), 4));
    }
    let latin_1: Vec<u8> = CLEAN.chars().map(|it| it as u8).collect();
    assert_eq!(parse(latin_1).unwrap().root.sections[0].attributes[0].quantity("m"), Ok(0.5));
    assert_refused(
        parse::<Vec<u8>>(utf16(CLEAN, u16::to_le_bytes)),
        "UTF-16 with no byte-order mark",
    );
}

#[test]
fn a_broken_file_is_refused_with_line_and_cause() {
    for (old, new, cause) in [
        ("</section>", "", "file.xml:6: </params> does not close the <section> of line 3"),
        ("</params>", "", "file.xml:2: <params> is never closed"),
        ("<attnum", "<ATTNUM", "file.xml:4: <ATTNUM> stands where <section> or <attnum>"),
        ("unit=", "Unit=", "file.xml:4: write unit=, not Unit="),
        ("val=", "Val=", "file.xml:4: <attnum> has no val="),
        ("val=", "val=\"1\" val=", "file.xml:4: val= is given twice"),
        ("\"50\"", "50", "file.xml:4: this is not well-formed XML"),
        ("Café", "R & D", "file.xml:3: an & stands alone"),
        (CLEAN, "", "file.xml: it holds no <params>"),
    ] {
        assert_refused(parse(CLEAN.replace(old, new)), cause);
    }
}

#[test]
fn what_the_games_skip_is_noted() {
    let document = parse(CLEAN.replace("<attnum", "&lost;\nattnum")).unwrap();
    let lines: Vec<_> = document.oddities.iter().map(|oddity| oddity.line).collect();
    assert_eq!(lines, [Some(4), Some(5)]);
}

#[test]
fn numbers_are_read_as_leniently_as_in_the_games() {
    for (text, number) in
        [("350.0.0", 350.0), (".9", 0.9), ("0x10", 16.0), (" 2 ", 2.0), ("no", 0.0)]
    {
        assert_eq!(document::leading_number(text), number);
    }
    assert_eq!(Unit::parse("C").to_si(20.0), 293.15);
}

#[test]
fn entities_stand_for_text_and_elements() {
    let declarations = "<!ENTITY two '2'> <!ENTITY a \"<attnum name='a' val='1&two;'/>\">";
    let root = parse(with_entities(declarations, "&a;")).unwrap().root;
    assert_eq!(root.attribute("a").unwrap().value, "12");
}

#[test]
#[cfg(unix)]
fn entities_reach_only_the_files_own_folder_and_the_games_data() {
    let top = tempfile::tempdir().unwrap();
    let at = |path: &str| top.path().canonicalize().unwrap().join(path);
    for file in ["own/beside.xml", "game/data/shared.xml", "private.xml"] {
        fs::create_dir_all(at(file).parent().unwrap()).unwrap();
        fs::write(at(file), b"<?xml version='1.0'?>\n<!-- \xe9 -->\n<section name='s'/>").unwrap();
    }
    std::os::unix::fs::symlink(at("private.xml"), at("own/link.xml")).unwrap();
    let include = |path: &str| {
        let xml = with_entities(&format!("<!ENTITY e SYSTEM '{path}'>"), "&e;");
        fs::write(at("own/track.xml"), xml).unwrap();
        Document::read_with_data(&at("own/track.xml"), &[at("game")])?.complete(&[])
    };
    for (path, found) in
        [("beside.xml", "own/beside.xml"), ("../../../data/shared.xml", "game/data/shared.xml")]
    {
        let section = &include(path).unwrap().root.sections[0];
        assert_eq!((&*section.file, section.line), (&*at(found), 3));
    }
    let absolute = at("private.xml").display().to_string();
    for path in ["../private.xml", "link.xml", &absolute, &format!("file://{absolute}"), "."] {
        assert_refused(include(path), "is no file in this file's folder");
    }
    assert_refused(include("absent.xml"), "track.xml:2: cannot find \"absent.xml\"");
}

#[test]
fn each_limit_is_held_within_200_megabytes() {
    let laughs: String = (1..8)
        .map(|n| format!("<!ENTITY e{n} '{}'>", format!("&e{};", n - 1).repeat(10)))
        .collect();
    let laughs = format!("<!ENTITY e0 ''>{laughs}");
    let large = format!("<!ENTITY e '<!--{}-->'>", "x".repeat(1 << 20));
    let cases = [
        (" ".repeat(limits::MOST_BYTES + 1), "the limit of 16 MB"),
        (
            with_entities("", &"<attnum name='a' val='1'/>".repeat(300_000)),
            "the limit of 250000 elements",
        ),
        (with_entities("", &"<section name='s'>".repeat(100_000)), "deeper than the limit of 32"),
        (with_entities(&laughs, "&e7;"), "the limit of 10000 times"),
        (with_entities(&laughs, "<section name='&e7;'/>"), "the limit of 10000 times"),
        (with_entities(&large, &"&e;".repeat(1000)), "the limit of 16 MB"),
        (with_entities("<!ENTITY e '&e;'>", "&e;"), "deeper than the limit of 8"),
        (
            with_entities("", &format!("<section name='{}'/>", "n".repeat(300))),
            "the limit of 255 bytes",
        ),
        (CLEAN.replace("50", &"5".repeat(5000)), "the limit of 4096 bytes"),
    ];
    for (xml, cause) in cases {
        let used = allocation_counter::measure(|| assert_refused(parse(&xml), cause));
        assert!(used.bytes_max < 200 << 20, "{cause}: {} bytes", used.bytes_max);
    }
}
