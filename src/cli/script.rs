//! Reads a script of controls for `unstuck record`.

use std::path::Path;

use crate::harness::script::{Script, Step};
use crate::input;
use crate::params::{Problem, squash};
use crate::table::{Row, Table};

const HEADING: &str = "# unstuck script 1";
const COLUMNS: [&str; 6] = ["until_s", "steer", "throttle", "brake", "clutch", "gear"];
/// Over an hour with a step for every tick.
const MOST_BYTES: usize = 8 << 20;

pub fn read(file: &Path) -> Result<Script, Problem> {
    let bytes = input::read(file, MOST_BYTES).map_err(|error| Problem::in_file(file, error))?;
    parse(&bytes, file)
}

pub fn parse(bytes: &[u8], file: &Path) -> Result<Script, Problem> {
    let table = Table::new(bytes, file, &COLUMNS)?;
    if !table.titles().any(|title| squash(title).eq(squash(HEADING))) {
        let cause = format!("its first line must be \"{HEADING}\", above {}", COLUMNS.join(","));
        return Err(Problem::in_file(file, cause));
    }
    let mut steps = Vec::new();
    table.each_row("script", |row| step(&row, &steps).map(|step| steps.push(step)))?;
    if steps.is_empty() {
        return Err(Problem::in_file(file, "it has no steps"));
    }
    Ok(Script(steps))
}

fn step(row: &Row, before: &[Step]) -> Result<Step, String> {
    let [until_s, controls @ .., gear] = row.numbers::<{ COLUMNS.len() }>()?;
    let [steer, throttle, brake, clutch] = controls.map(|it| it as f32);
    let step = Step { until_s, steer, throttle, brake, clutch, gear: gear as i32 };
    let number = before.len() + 1;
    if step.controls() != step.controls().limited() || gear.fract() != 0.0 {
        return Err(format!("step {number} has a control out of its range"));
    }
    if before.last().is_some_and(|last| until_s <= last.until_s) {
        return Err(format!("step {number} does not end after the one before"));
    }
    Ok(step)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(text: &str) -> Result<Vec<(f64, f32, i32)>, String> {
        let script = parse(text.as_bytes(), Path::new("s.csv")).map_err(|it| it.to_string())?;
        Ok(script.0.iter().map(|step| (step.until_s, step.throttle, step.gear)).collect())
    }

    #[test]
    fn a_script_reads_the_same_however_it_was_saved() {
        for text in [
            "# unstuck script 1\nuntil_s,steer,throttle,brake,clutch,gear\n1.5,0,0.5,0,0,1\n",
            "\u{feff}# Unstuck Script 1;;;;;\r\n;;;;;\r\nGear;UNTIL S;Steer;Throttle;Brake;Clutch\r\n\
             \"# Go; gently\";;;;;\r\n1,0;1,5;0;0,5;0;0\r\n;;;;;\r\n",
            "\"# unstuck script 1\",,\n\"until_s\",\"steer\",\"throttle\",\"brake\",\"clutch\",\"gear\"\n\
             \"1,5\",0,\"0,5\",0,0,1",
            "# unstuck script 1\runtil_s\tsteer\tthrottle\tbrake\tclutch\tgear\r1.5\t0\t.5\t0\t0\t1\r",
        ] {
            assert_eq!(steps(text), Ok(vec![(1.5, 0.5, 1)]), "{text}");
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        let head = "# unstuck script 1\r\nuntil_s,steer,throttle,brake,clutch,gear\r\n\r\n";
        for (rows, cause) in [
            ("1,0,2,0,0,1", "s.csv:4: step 1 has a control out of its range"),
            ("2,0,1,0,0,1\r\n1,0,1,0,0,1", "s.csv:5: step 2 does not end after"),
            ("1,left,1,0,0,1", "s.csv:4: \"steer\" is \"left\", which is no number"),
            ("1,0,0,5,0,0,1", "s.csv:4: it has more cells than there are columns"),
            ("0.5,0,1,0,0,1\n\"1,200\",0,1,0,0,1", "s.csv:5: \"until_s\" is \"1,200\", but"),
            ("#DIV/0!,0,1,0,0,1", "s.csv:4: \"until_s\" is \"#DIV/0!\""),
            ("", "s.csv: it has no steps"),
        ] {
            let problem = steps(&format!("{head}{rows}")).unwrap_err();
            assert!(problem.starts_with(cause), "{problem}");
        }
        assert!(steps(&head.replace('1', "2")).unwrap_err().contains("its first line must be"));
    }
}
