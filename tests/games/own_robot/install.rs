//! Installing it. The program never loads the library, so a label stands in for one.

use crate::common::{Run, assert_has, put};
use crate::machine::{Machine, read};

fn put_library(machine: &Machine, name: &str) -> String {
    let contents = format!("\x7fELF A robot for unstuck, of format 1 lp64 {name}\0");
    put(&machine.path("libmine.so"), &contents);
    contents
}

#[test]
fn it_is_installed_beside_unstuck_and_each_is_removed_alone() {
    let machine = Machine::new();
    let library = put_library(&machine, "mine");
    machine.command("install").exits(0);
    let with_unstuck = machine.all();
    assert_has(&machine.command("install --robot libmine.so").exits(0).out, "\"mine 1\"");
    for game in ["torcs", "speed-dreams-2"] {
        assert_eq!(read(&machine.path(&format!("usr/lib/{game}/drivers/mine/mine.so"))), library);
        let list = machine.path(&format!("usr/share/games/{game}/drivers/mine/mine.xml"));
        assert_has(&read(&list), "mine 2");
    }
    machine.command("uninstall --robot mine").exits(0);
    assert_eq!(machine.all(), with_unstuck);
}

#[test]
fn without_root_the_launcher_stays_until_the_last_robot_is_gone() {
    for first in [0, 1] {
        let (machine, robots) = (Machine::restricted(), ["", " --robot libmine.so"]);
        put_library(&machine, "mine");
        let before = machine.all();
        for robot in robots {
            machine.command(&format!("install{robot}")).exits(0);
        }
        machine.command(&format!("uninstall{}", robots[first])).exits(0);
        assert!(machine.home(".local/bin/torcs-unstuck").exists());
        assert!(machine.home(".local/share/unstuck/torcs/drivers/stock/stock.so").exists());
        machine.command(&format!("uninstall{}", robots[1 - first])).exits(0);
        assert_eq!(machine.all(), before);
    }
}

#[test]
fn it_does_not_replace_a_robot_of_the_game() {
    let machine = Machine::new();
    put_library(&machine, "stock");
    let said = machine.command("install --robot libmine.so").exits(1);
    assert_has(&said.err, "has another robot named stock");
    assert_eq!(read(&machine.path("usr/lib/torcs/drivers/stock/stock.so")), "");
}

#[test]
fn it_is_packaged_under_its_own_name_and_any_other_file_is_refused() {
    let machine = Machine::new();
    let library = put_library(&machine, "mine");
    let package = || machine.unprefixed("package --game torcs --robot libmine.so out");
    package().exits(0);
    assert_eq!(read(&machine.path("out/mine/mine.so")), library);
    for (contents, cause) in [("\x7fELF", "unstuck::robot!"), ("[package]", "not a library")] {
        put(&machine.path("libmine.so"), contents);
        assert_has(&package().exits(1).err, cause);
    }
}
