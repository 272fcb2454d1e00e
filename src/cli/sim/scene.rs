//! `unstuck sim --scene`: plays a named scene, and draws what happened.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use serde::Serialize;

use super::args::Args;
use super::drawings::Drawings;
use crate::cli::console;
use crate::cli::distance::USUAL_LAPS;
use crate::cli::picture::{Ink, Picture};
use crate::cli::progress::in_parallel;
use crate::driver::Briefing;
use crate::params::nearest_name;
use crate::race::{Event, Rain};
use crate::sim::scenes::{Crew, Role, SCENES, Scene, Take};
use crate::telemetry::Recorder;
use crate::telemetry::footage::Footage;

#[derive(Serialize)]
struct SceneResult {
    scene: &'static str,
    recovered: bool,
    time_s: Option<f64>,
    damage: f32,
    touched_wall: bool,
    touched_car: bool,
    reversals: u32,
    /// Each of the driver's modes, in the order in which it first took them.
    modes: Vec<&'static str>,
}

pub fn run(name: &str, args: &Args) -> Result<()> {
    let scenes: Vec<&Scene> =
        SCENES.iter().filter(|scene| name == "all" || scene.name == name).collect();
    let hint = nearest_name(name, SCENES.iter().map(|scene| scene.name));
    let list: Vec<_> =
        SCENES.iter().map(|scene| format!("  {:20}{}", scene.name, scene.about)).collect();
    ensure!(!scenes.is_empty(), "there is no scene \"{name}\"{hint}\n{}", list.join("\n"));
    let (game, car) = args.entry.game_and_car(&[])?;
    ensure!(args.entry.rain == Rain::None, "scenes are played in the dry");
    let (tuning, conditions) = (args.entry.tuning(&car)?, args.entry.conditions(game));
    let drawings = Drawings::claim(args, scenes.len())?;
    let recording = args.telemetry.begin(scenes.len(), our_names(scenes[0]).count())?;
    let results = in_parallel(&scenes, |scene| {
        let (track, event) = (scene.track(), Event::race(USUAL_LAPS, game.rules()));
        let briefing =
            Briefing { track, car: car.clone(), conditions, event, tuning: tuning.clone() };
        let mut footage = drawings.has_replay().then(|| Footage::new(Arc::clone(&briefing.track)));
        let start = |(car, name): (_, String)| {
            Recorder::start(&recording.destination, &briefing, car, &name)
        };
        let mut recorders =
            our_names(scene).enumerate().map(start).collect::<Result<Vec<_>, _>>()?;
        let take = scene
            .play(briefing, Crew { recorders: &mut recorders, footage: footage.as_mut() })
            .map_err(|cause| anyhow!(cause));
        let take = take.with_context(|| format!("{} cannot be driven", car.name))?;
        recorders.into_iter().flatten().map(Recorder::finish).for_each(console::carry_on);
        drawings.save_pictures(|| draw(&take, scene.name));
        drawings.save_replay(scene.name, &take.track, &names(scene), footage);
        Ok(result(scene, &take))
    })?;
    let text = if args.json { serde_json::to_string_pretty(&results)? } else { table(&results) };
    println!("{text}");
    recording.keep();
    Ok(())
}

fn our_names(scene: &Scene) -> impl Iterator<Item = String> {
    scene.roles().zip(names(scene)).filter(|(role, _)| *role == Role::Ours).map(|(_, name)| name)
}

/// Each car's, with its place in the cast.
fn names(scene: &Scene) -> Vec<String> {
    let name = |(role, number)| match role {
        Role::Ours => format!("unstuck {number}"),
        Role::Parked => format!("parked {number}"),
        Role::Queueing(_) => format!("queueing {number}"),
        Role::Passing => format!("passing {number}"),
        Role::Hidden => format!("unseen {number}"),
    };
    scene.roles().zip(1..).map(name).collect()
}

fn result(scene: &Scene, Take { verdict, film, .. }: &Take) -> SceneResult {
    let mut modes = Vec::new();
    for &(_, mode) in &film.modes {
        if !modes.contains(&mode.name()) {
            modes.push(mode.name());
        }
    }
    SceneResult {
        scene: scene.name,
        recovered: verdict.seconds.is_some(),
        time_s: verdict.seconds.map(|seconds| (100.0 * seconds).round() / 100.0),
        damage: verdict.damage,
        touched_wall: verdict.hit_wall,
        touched_car: verdict.hit_car,
        reversals: film.reversals,
        modes,
    }
}

fn table(results: &[SceneResult]) -> String {
    let row = |result: &SceneResult| {
        let time = result.time_s.map_or("stuck".to_owned(), |seconds| format!("{seconds:.1}"));
        let touched = ["-", "wall", "car", "both"]
            [usize::from(result.touched_wall) + 2 * usize::from(result.touched_car)];
        let SceneResult { scene, damage, reversals, modes, .. } = result;
        format!("\n{scene:20}{time:>8}{damage:8}{touched:>9}{reversals:11}  {}", modes.join(", "))
    };
    let rows: String = results.iter().map(row).collect();
    format!("{:20} seconds  damage  touched  reversals  modes{rows}", "scene")
}

/// The cars, the sensors' rays, each plan and the trail, up to where the car is racing again.
pub fn draw(Take { track, film, others, .. }: &Take, title: &str) -> Picture {
    let trail = film.trail.iter().map(|&(point, _)| point);
    let mut picture = Picture::around(track, trail, title);
    others.iter().for_each(|body| picture.car(body, Ink::Other));
    for (body, rays) in &film.stills {
        rays.iter().for_each(|ray| picture.ray(ray.from, ray.to));
        picture.car(body, Ink::Ours);
    }
    picture.trail(&film.trail);
    for plan in &film.plans {
        picture.path(plan.iter().map(|pose| pose.position), Ink::Plan);
    }
    picture
}
