use viewfold::dataset::{Label, Manifest};

use crate::{assert_fails, sample_path};

const CLEAN: &str =
    "image,category,azimuth,x,y,width,height,split\ncar.jpg,car,320.5,90,50,460,380,train\ncar.jpg,vélo,,,,,,test\n";

fn read(text: impl AsRef<[u8]>) -> viewfold::Result<Vec<Label>> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(sample_path("car"), folder.path().join("car.jpg")).unwrap();
    std::fs::write(folder.path().join("labels.csv"), text).unwrap();
    let labels = Manifest::read(folder.path().join("labels.csv"))?.labels;
    Ok(labels.into_iter().map(|label| Label { image: label.image.file_name().unwrap().into(), ..label }).collect())
}

#[test]
fn a_spreadsheets_file_reads_as_a_clean_one() {
    let clean = read(CLEAN).unwrap();
    assert_eq!((clean.len(), clean[0].azimuth.unwrap().degrees(), clean[1].region), (2, 320.5, None));
    let saved = [
        CLEAN.replace(',', ";").replace("320.5", "320,5"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , ").replace('\n', "\r\n"),
        CLEAN.replace("image,category", "Image,CATEGORY").replace("train", "Train"),
        format!("\u{feff}My photos,,\n\n{}", CLEAN.replace('\n', "\n,,,,,,,\n\n")),
    ];
    for text in saved {
        assert_eq!(read(&text).unwrap(), clean, "{text}");
    }
    let utf_16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(utf_16).unwrap(), clean);
}

#[test]
fn a_fault_names_the_file_the_row_and_the_cause() {
    let faults = [
        ("car.jpg,vélo", "\nbus.jpg,vélo", "row 4", "bus.jpg"),
        ("320.5", "left", "row 2", "\"left\", which is not a number"),
        ("320.5", "320,5", "row 2", "more cells than the header"),
        ("460", "4600", "row 2", "outside the picture"),
        ("460", "", "row 2", "needs all of"),
        ("460", "0", "row 2", "empty"),
        ("test", "tset", "row 3", "\"tset\""),
        ("category", "kind", "", "no header row"),
    ];
    for (good, bad, row, cause) in faults {
        assert_fails(read(CLEAN.replace(good, bad)), &["labels.csv", row, cause]);
    }
    assert_fails(read(b"image,category\ncar.jpg,v\xe9lo\n"), &["UTF-8"]);
}
