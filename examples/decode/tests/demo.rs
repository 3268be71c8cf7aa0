//! `make demo`, as a user runs it.

use image::{Rgb, RgbImage};
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn demo(image: Option<&Path>) -> Output {
    let mut make = Command::new("make");
    make.args(["-s", "-C", REPOSITORY, "demo"]).env_remove("IMAGE");
    make.args(image.map(|path| format!("IMAGE={}", path.display())));
    make.output().unwrap()
}

fn assert_prints(output: Output, lines: &[String]) {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for line in lines {
        assert!(words.contains(&format!("{line} ")), "no {line:?} in:\n{text}");
    }
    assert!(words.contains("backend host") || words.contains("backend cuda"), "{text}");
}

#[test]
fn the_photograph_gives_what_plain_loops_give() {
    let image = image::open(format!("{REPOSITORY}/examples/rocket.jpg")).unwrap().into_rgb8();
    let mut lines = vec!["image 640 x 427".into()];
    for (channel, name) in ["red", "green", "blue"].into_iter().enumerate() {
        let values = || image.pixels().map(|pixel| pixel[channel]);
        let (min, max) = (values().min().unwrap(), values().max().unwrap());
        lines.push(format!("{name} min {min}, max {max}"));
    }
    let green = |x| image.get_pixel(x, 213)[1];
    let edge = (1..640).map(|x| green(x).abs_diff(green(x - 1))).max().unwrap();
    lines.push(format!("edge {edge}"));
    assert_prints(demo(None), &lines);
}

#[test]
fn a_file_of_the_users_is_read_whatever_its_name() {
    let mut image = RgbImage::from_pixel(3, 3, Rgb([10, 100, 200]));
    image.put_pixel(0, 0, Rgb([7, 101, 250]));
    image.put_pixel(2, 1, Rgb([32, 40, 199]));
    let lines =
        ["image 3 x 3", "red min 7, max 32", "green min 40, max 101", "blue min 199, max 250"];
    let lines: Vec<_> = lines.into_iter().chain(["edge 60"]).map(String::from).collect();
    let folder = tempfile::tempdir().unwrap();
    for extension in ["png", "tiff"] {
        let path = folder.path().join(format!("it's \"my\" $HOME $(error no) `x`;#.{extension}"));
        image.save(&path).unwrap();
        assert_prints(demo(Some(&path)), &lines);
    }
}

#[test]
fn a_file_that_cannot_be_read_gets_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes"), "no picture here").unwrap();
    for (name, cause) in [("absent.png", "No such file"), ("notes", "format")] {
        let output = demo(Some(&folder.path().join(name)));
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && output.stdout.is_empty());
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}
