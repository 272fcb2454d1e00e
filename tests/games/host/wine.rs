//! The library for Windows, in the same host under Wine.

use std::fs;

use super::Host;
use crate::common::{Run, Said, assert_has, repository};
use crate::wine::{self, compile};

const OLD_TORCS: &str = "torcs-1.3.4-scr-windows";
const RELEASES: [(&str, &str, &str); 4] = [
    (OLD_TORCS, "tgf.dll", "-DTORCS_DLL"),
    ("torcs-1.3.7-windows", "tgf.dll", "-DTORCS_DLL=137"),
    ("speed-dreams-2025-04-windows", "libtgf.dll", "-UTORCS_DLL"),
    ("speed-dreams-2026-04-windows", "libtgf.dll", "-UTORCS_DLL"),
];

impl Host {
    fn for_windows(self, lent: &str, flag: &str) -> Host {
        let source = |name| repository("tests/games/host").join(name);
        compile(&self.path(lent)).args(["-shared", flag]).arg(source("lent.c")).exits(0);
        let mut host = compile(&self.path("host.exe"));
        host.args(["host.c", "world.c"].map(source)).arg("-I").arg(repository("include"));
        host.args(["-static", "-pthread"]).exits(0);
        wine::unstuck("package --game torcs").arg(self.path("package")).exits(0);
        fs::rename(self.path("package/unstuck/unstuck.dll"), self.path("unstuck.dll")).unwrap();
        self
    }

    fn play_in_wine(&self, scenario: &str) -> Said {
        let command = wine::command(self.path("host.exe"));
        self.with_arguments(command, scenario, "unstuck.dll").env("UNSTUCK_LOG", "info").exits(0)
    }
}

#[test]
#[ignore = "needs Wine, MinGW and UNSTUCK_EXE"]
fn each_release_is_recognised_and_frees_only_what_it_allocated() {
    for (release, lent, flag) in RELEASES {
        let said = Host::new(release).for_windows(lent, flag).play_in_wine("one-car");
        assert_has(&said.out, "setups 1, driving 1, ticks parked 0");
        assert_has(&said.err, &format!("the layout {release}\n"));
    }
}

#[test]
#[ignore = "needs Wine, MinGW and UNSTUCK_EXE"]
fn without_a_setup_to_check_a_shifted_field_is_still_refused() {
    // A field in the midst of the orders to the crew, and one that moves only the controls.
    let later_orders = Host::new(OLD_TORCS).grow(&["service_", "car_"], "service_repair", 4);
    let later_controls = Host::new(OLD_TORCS).grow(&["control_"], "control_throttle", 4);
    for host in [later_orders, later_controls] {
        let said = host.for_windows("tgf.dll", "-DTORCS_DLL").play_in_wine("one-car");
        assert_has(&said.out, "setups 1, driving 0, ticks parked 0");
    }
}
