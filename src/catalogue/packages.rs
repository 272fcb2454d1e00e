//! Speed Dreams as a Flatpak or an AppImage, and the user's own folders.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::contents::names_in;
use crate::MODULE;

pub const FLATPAK_ID: &str = "org.speed_dreams.SpeedDreams";
/// Where a Flatpak sees its own files.
pub const FLATPAK_PREFIX: &str = "/app";
/// The program that starts an unpacked AppImage.
pub const APP_RUN: &str = "AppRun";
/// The folder into which an AppImage unpacks itself.
const UNPACKED: &str = "squashfs-root";

/// The form in which a game was installed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Package {
    /// By a distribution, or from source.
    Plain,
    Flatpak,
    AppImage,
}

pub fn home() -> Option<PathBuf> {
    env::home_dir().filter(|home| home.is_absolute())
}

/// Where programs keep their data for this user.
pub fn data_home() -> Option<PathBuf> {
    absolute_in("XDG_DATA_HOME").or_else(|| Some(home()?.join(".local/share")))
}

fn absolute_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).filter(|it| it.is_absolute())
}

/// Where the Flatpak's files lie, if the user or else the system has it.
pub fn flatpak_prefixes() -> Vec<PathBuf> {
    let user = absolute_in("FLATPAK_USER_DIR").or_else(|| Some(data_home()?.join("flatpak")));
    let system = absolute_in("FLATPAK_SYSTEM_DIR").unwrap_or("/var/lib/flatpak".into());
    let files = format!("app/{FLATPAK_ID}/current/active/files");
    user.into_iter().chain([system]).map(|root| root.join(&files)).collect()
}

/// What the Flatpak sees as the home folder.
pub fn flatpak_home() -> Option<PathBuf> {
    Some(home()?.join(".var/app").join(FLATPAK_ID))
}

/// Where AppImages are kept unpacked: one mounts itself at a new place at each start.
pub fn app_image_store() -> Option<PathBuf> {
    Some(data_home()?.join(MODULE).join("appimage"))
}

/// The AppImage that was unpacked last.
pub fn newest_app_image() -> Option<PathBuf> {
    let store = app_image_store()?;
    let folders = names_in(&store).into_iter().filter(|name| !name.starts_with('.'));
    let folders = folders.map(|name| store.join(name));
    Some(folders.max_by_key(|it| it.metadata().and_then(|it| it.modified()).ok())?.join(UNPACKED))
}

/// The folder of an AppImage's contents, which it is made to unpack the first time.
pub fn unpack(image: &Path) -> Result<PathBuf> {
    /// An AppImage of the second type has this at its ninth byte.
    const MARK: &[u8] = b"AI\x02";
    let (mut file, mut start) = (fs::File::open(image)?, Vec::new());
    file.by_ref().take(8 + MARK.len() as u64).read_to_end(&mut start)?;
    ensure!(start.get(8..) == Some(MARK), "it is neither a folder nor an AppImage");
    let store = app_image_store().context("HOME names no folder to unpack it in")?;
    let name = image.file_stem().unwrap_or_default().to_string_lossy();
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric(), "-");
    let folder = store.join(format!("{name}-{}", file.metadata()?.len()));
    if !folder.exists() {
        let partial = store.join(format!(".{}", std::process::id()));
        fs::create_dir_all(&partial)?;
        let mut command = Command::new(image);
        command.arg("--appimage-extract").current_dir(&partial);
        let status = command.stdin(Stdio::null()).stdout(Stdio::null()).status();
        if status.as_ref().is_ok_and(|it| it.success()) {
            // It fails where another process was quicker.
            let _ = fs::rename(&partial, &folder);
        }
        let _ = fs::remove_dir_all(&partial);
        let status = status.context("cannot run it; `chmod +x` allows that")?;
        ensure!(folder.exists(), "it did not unpack itself into {} ({status})", store.display());
    }
    Ok(folder.join(UNPACKED))
}
