//! Tables that are almost right, and tables that come from beside the library.

use std::fs;

use super::{Host, SPEED_DREAMS, TORCS, with_unknown_car};
use crate::common::{Run, assert_has, put, repository};
use crate::machine::crc32;

/// The host itself fails if a car that does not drive is written to.
const REFUSED: &str = "setups 1, driving 0, ticks parked 0\n";

fn written_fields(host: &Host) -> Vec<String> {
    let is_written = |name: &str| name.starts_with("control_") || name.starts_with("service_");
    let rows = host.table().into_iter().filter(|(name, bytes)| is_written(name) && *bytes >= 0);
    rows.map(|(name, _)| name).collect()
}

fn heading(rows: &str) -> String {
    format!("# unstuck layout 1 {:08x}\n", crc32(rows))
}

/// The worst case: padding takes up the four bytes, so the car's size and far end stay put.
#[test]
fn a_game_with_four_more_bytes_before_a_written_field_is_refused() {
    for release in [TORCS, SPEED_DREAMS] {
        let mut host = Host::new(release);
        let sound = fs::read_to_string(host.path("layout.txt")).unwrap();
        let mut fields = written_fields(&host);
        // There nothing but zeros and padding lies between the orders to the crew and the far end.
        fields.retain(|field| release == TORCS || !field.starts_with("service_"));
        assert_eq!(fields.len(), if release == TORCS { 9 } else { 11 });
        for field in fields {
            put(&host.path("layout.txt"), &sound);
            host = host.grow(&["control_", "service_", "setup_"], &field, 4);
            assert_eq!(host.play("one-car").out, REFUSED, "{release} {field}");
        }
    }
}

#[test]
fn a_table_beside_the_library_serves_unless_a_written_field_is_shifted() {
    for release in [TORCS, SPEED_DREAMS] {
        let host = with_unknown_car(release);
        let rows = fs::read_to_string(host.path("layout.txt")).unwrap();
        let beside = host.path("data/drivers/unstuck/layout.txt");
        put(&beside, &(heading(&rows) + &rows));
        assert_eq!(host.play("one-car").out, "setups 1, driving 1, ticks parked 0\n");
        for field in written_fields(&host) {
            let row = |shift| format!("{field} {}\n", host.table()[&field] + shift);
            put(&beside, &(heading(&rows) + &rows.replace(&row(0), &row(4))));
            let said = host.play("one-car");
            assert_eq!(said.out, REFUSED, "{release} {field}");
            assert_has(&said.err, "layout.txt is not used");
        }
    }
}

/// The files are as that release stores the layout of `with_unknown_car`.
#[test]
fn a_table_that_an_earlier_release_stored_still_serves() {
    for (release, game) in [(TORCS, "torcs"), (SPEED_DREAMS, "speed-dreams")] {
        let host = with_unknown_car(release);
        let stored = repository(&format!("tests/released/0.1.0-b4fe6b9/layout-{game}.txt"));
        fs::copy(stored, host.path("data/drivers/unstuck/layout.txt")).unwrap();
        assert_eq!(host.play("one-car").out, "setups 1, driving 1, ticks parked 0\n", "{game}");
    }
}

#[test]
fn a_table_for_another_abi_is_not_used() {
    let host = with_unknown_car(TORCS);
    let rows = fs::read_to_string(host.path("layout.txt")).unwrap();
    let play = |rows: &str| {
        put(&host.path("data/drivers/unstuck/layout.txt"), &(heading(rows) + rows));
        host.play("one-car")
    };
    assert_has(&play(&format!("abi lp64\n{rows}")).out, "driving 1");
    let said = play(&format!("abi win32\n{rows}"));
    assert_eq!(said.out, REFUSED);
    assert_has(&said.err, "it is for win32, and not lp64");
}

#[test]
fn installed_drivers_keep_their_numbers_and_so_their_liveries_behind_made_up_ones() {
    let host = Host::new(SPEED_DREAMS);
    let installed = host.path("data/drivers/unstuck/unstuck.xml");
    let made_up = "<section name='0'><attstr name='name' val='A. Nother'/></section>";
    let list = format!(
        "<!DOCTYPE params SYSTEM 'params.dtd'><params>\
         <section name='Robots'><section name='index'>{made_up}</section></section></params>"
    );
    let own = host.path("user/drivers/unstuck/unstuck.xml");
    put(&own, &list);
    // The host wants ten drivers, and gives up once the robot has written the list.
    host.command("one-car").exits(1);
    let number_of = |file, name: &str| {
        let xml = fs::read_to_string(file).unwrap();
        let before = xml.split_once(&format!("val=\"{name}\"")).unwrap().0;
        before.rsplit_once("<section name=\"").unwrap().1.split('"').next().unwrap().to_owned()
    };
    for name in (2..=10).map(|number| format!("unstuck {number}")) {
        assert_eq!(number_of(&own, &name), number_of(&installed, &name), "{name}");
    }
    assert_eq!(number_of(&own, "unstuck 1"), "10");
}

#[test]
fn what_the_game_drops_from_the_users_list_is_put_back() {
    let host = Host::new(SPEED_DREAMS);
    let read = |file: &str| fs::read_to_string(host.path(file)).unwrap();
    let listed = "<section name='0'><attstr name='name' val='unstuck 1'/></section>";
    let list = format!(
        "<!DOCTYPE params SYSTEM 'params.dtd'><params>\
         <section name='Robots'><section name='index'>{listed}</section></section></params>"
    );
    put(&host.path("user/drivers/unstuck/unstuck.xml"), &list);
    let driver = read("data/drivers/unstuck/0/driver.xml").replace("semi-pro", "pro");
    put(&host.path("user/drivers/unstuck/0/driver.xml"), &driver);
    // The host itself fails unless it is offered all ten.
    assert_has(&host.log("two-cars"), "to its lap, and its tuning 2.8 %");
    let list = read("user/drivers/unstuck/unstuck.xml");
    assert_eq!(list.matches("val=\"penalties;timed session;").count(), 10, "{list}");
    assert_eq!(list.matches("name=\"skill level\" val=\"pro\"").count(), 1, "{list}");
}
