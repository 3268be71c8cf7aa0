//! `make demo`, as a user runs it.

use image::codecs::jpeg::JpegEncoder;
use image::{ImageBuffer, ImageEncoder, Luma, Rgb, Rgb32FImage, RgbImage, Rgba, RgbaImage};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn demo(image: Option<&Path>) -> Output {
    let mut make = Command::new("make");
    make.args(["-s", "-C", REPOSITORY, "demo"]).env_remove("IMAGE");
    make.args(image.map(|path| format!("IMAGE={}", path.display())));
    make.output().unwrap()
}

fn assert_prints(output: Output, lines: &[impl AsRef<str>]) {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout).unwrap();
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for line in lines.iter().map(AsRef::as_ref) {
        assert!(words.contains(&format!("{line} ")), "no {line:?} in:\n{text}");
    }
    assert!(words.contains("backend host") || words.contains("backend cuda"), "{text}");
}

#[test]
fn the_photograph_gives_what_plain_loops_give() {
    let image = image::open(format!("{REPOSITORY}/examples/rocket.jpg")).unwrap().into_rgb8();
    let mut lines = vec!["image 640 x 427".to_string()];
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

#[test]
fn a_tilde_means_the_home_folder() {
    // The path leaves the home folder again, so that the test writes nothing there.
    let home = fs::canonicalize(std::env::home_dir().unwrap()).unwrap();
    let to_root = "/..".repeat(home.components().count() - 1);
    let path = format!("~{to_root}{REPOSITORY}/examples/rocket.jpg");
    assert_prints(demo(Some(Path::new(&path))), &["image 640 x 427"]);
}

/// The example and its decoder without `make`, which is quicker for many files.
struct Example(TempDir);

impl Example {
    fn build() -> Example {
        let folder = tempfile::tempdir().unwrap();
        let mut bundle = Command::new("cargo");
        bundle.args(["xtask", "demo-bundle"]).current_dir(REPOSITORY);
        let built = bundle.arg(folder.path().join("demo")).env_remove("IMAGE").output().unwrap();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        let library = format!("{REPOSITORY}/target/release/librnpp.so");
        fs::copy(library, folder.path().join("librnpp.so")).unwrap();
        Example(folder)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn decode(&self, name: &str) -> Output {
        Command::new(env!("CARGO_BIN_EXE_decode")).arg(self.path(name)).output().unwrap()
    }

    /// As a package's `run FILE.ppm` does.
    fn on_ppm(&self, bytes: &[u8]) -> Output {
        fs::write(self.path("input.ppm"), bytes).unwrap();
        Command::new(self.path("demo/run")).arg(self.path("input.ppm")).output().unwrap()
    }

    fn on_file(&self, name: &str) -> Output {
        let decoded = self.decode(name);
        assert!(decoded.status.success(), "{}", String::from_utf8_lossy(&decoded.stderr));
        self.on_ppm(&decoded.stdout)
    }
}

fn assert_refuses(output: Output, cause: &str, what: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && output.stdout.is_empty(), "{what} was taken");
    assert!(message.contains(cause), "{what}: {message}");
}

#[test]
fn samples_keep_their_values() {
    let example = Example::build();
    let mut deep = ImageBuffer::from_pixel(2, 1, Rgb([300u16, 1000, 65535]));
    deep.put_pixel(1, 0, Rgb([7, 41000, 256]));
    let gray = ImageBuffer::from_fn(2, 1, |x, _| Luma([[100u16, 4095][x as usize]]));
    for name in ["deep.png", "deep.tiff"] {
        deep.save(example.path(name)).unwrap();
        let lines = ["red min 7, max 300", "blue min 256, max 65535", "edge 40000"];
        assert_prints(example.on_file(name), &lines);
        gray.save(example.path(name)).unwrap();
        assert_prints(example.on_file(name), &["green min 100, max 4095", "edge 3995"]);
    }

    let ppms: [(&[u8], _); 4] = [
        (b"P6 2 1 1023\n\x03\xff\0\x01\0\0\x01\x2c\x02\x01\0\0", "red min 300, max 1023"),
        (b"P6 2 1 2550\n\x09\xf6\0\x01\0\0\0\x0a\0\x01\0\0", "red min 10, max 2550"),
        (b"P6 2 1 15\n\x0f\x01\0\x0a\x02\0", "red min 10, max 15"),
        (b"P6\n# Created by GIMP\n2 # wide\n1\n255 \x0a\x01\0\x20\x02\0", "red min 10, max 32"),
    ];
    for (bytes, line) in ppms {
        assert_prints(example.on_ppm(bytes), &[line]);
        assert_prints(example.on_file("input.ppm"), &[line]);
    }
    fs::write(example.path("plain.pgm"), "P2 3 1 65534 1 32767 65533\n").unwrap();
    assert_prints(example.on_file("plain.pgm"), &["red min 1, max 65533", "edge 32766"]);
}

#[test]
fn a_photograph_is_turned_as_its_exif_says() {
    let example = Example::build();
    let mut encoder = JpegEncoder::new(fs::File::create(example.path("turned.jpg")).unwrap());
    // One entry: the orientation, 0x112, is 6.
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    encoder.set_exif_metadata(exif.into()).unwrap();
    RgbImage::new(16, 8).write_with_encoder(encoder).unwrap();
    assert_prints(example.on_file("turned.jpg"), &["image 8 x 16"]);
}

#[test]
fn what_a_ppm_cannot_hold_is_named() {
    let example = Example::build();
    Rgb32FImage::from_pixel(2, 2, Rgb([0.5, 300.0, -1.0])).save(example.path("f.tiff")).unwrap();
    assert_refuses(example.decode("f.tiff"), "floating-point", "f.tiff");
    for (alpha, is_named) in [(255, false), (0, true)] {
        RgbaImage::from_pixel(2, 2, Rgba([9, 8, 7, alpha])).save(example.path("a.png")).unwrap();
        let message = String::from_utf8(example.decode("a.png").stderr).unwrap();
        assert_eq!(message.contains("transparent"), is_named, "{message}");
        assert_prints(example.on_file("a.png"), &["red min 9, max 9"]);
    }
}

#[test]
fn a_truncated_file_is_refused() {
    let example = Example::build();
    let original = fs::read(format!("{REPOSITORY}/examples/rocket.jpg")).unwrap();
    let image = image::load_from_memory(&original).unwrap().crop_imm(280, 200, 64, 64);
    let mut files = vec![("rocket.jpg".to_string(), original)];
    for extension in ["jpg", "png", "gif", "bmp", "tiff", "webp", "ppm"] {
        let name = format!("small.{extension}");
        image.save(example.path(&name)).unwrap();
        files.push((name.clone(), fs::read(example.path(&name)).unwrap()));
    }
    for (name, bytes) in &files {
        for percent in [10, 50, 90, 98] {
            fs::write(example.path(name), &bytes[..bytes.len() * percent / 100]).unwrap();
            assert_refuses(example.decode(name), name, &format!("{percent}% of {name}"));
        }
    }
    assert_refuses(example.on_ppm(b"P6 2 1 255\n\0\0\0\0\0"), "read pixels", "a short PPM");
    assert_refuses(example.on_ppm(b"P6 1 1 256\n\0\0\0\0\0"), "read pixels", "a short 16-bit PPM");

    // Some tools close a truncated JPEG with the marker for its end.
    let closed = [&files[0].1[..files[0].1.len() / 2], b"\xff\xd9"].concat();
    fs::write(example.path("closed.jpg"), closed).unwrap();
    assert_refuses(example.decode("closed.jpg"), "closed.jpg", "a closed half");
}

#[test]
fn a_jpeg_with_padding_is_whole() {
    let example = Example::build();
    let bytes = fs::read(format!("{REPOSITORY}/examples/rocket.jpg")).unwrap();
    let first_segment_ends = 4 + usize::from(u16::from_be_bytes([bytes[4], bytes[5]]));
    let (head, rest) = bytes.split_at(first_segment_ends);
    fs::write(example.path("padded.jpg"), [head, &[7; 9], rest, b"a trailer"].concat()).unwrap();
    assert_prints(example.on_file("padded.jpg"), &["image 640 x 427"]);
}
