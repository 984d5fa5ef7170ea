use std::time::{Duration, UNIX_EPOCH};

use gbtkit::{Bucketizer, Column, QuantileResource, Result, Scalar, Unit, View, ViewMut};

use crate::heap::allocations_in;

#[test]
fn one_row_allocates_nothing() -> Result<()> {
    let resource = QuantileResource::new(32)?;
    let values: Vec<f32> = (0..96u8).map(f32::from).collect();
    let bucketizer = resource.fit(&View::matrix(&values, 3, 32)?, 255)?;
    let (row, mut ids) = (&values[32..64], [[9u8; 32]; 3]);
    let allocations = allocations_in(|| {
        let [first, second, third] = &mut ids;
        let batch = View::matrix(row, 1, 32).unwrap();
        bucketizer.bucketize_row(row, first).unwrap();
        bucketizer.bucketize_into(&batch, ViewMut::matrix(second, 1, 32).unwrap()).unwrap();
        resource.bucketize_into(&batch, ViewMut::matrix(third, 1, 32).unwrap()).unwrap();
    });
    assert_eq!((allocations, ids), (0, [[1; 32]; 3]));
    assert!(allocations_in(|| drop(Bucketizer::new([row]))) > 0, "the counter is not counting");
    Ok(())
}

#[test]
fn a_row_of_scalars_allocates_nothing() -> Result<()> {
    let table = [
        Column::text(&["a", "b"]).name("city"),
        Column::new(&[10, 20]).unit(Unit::ZonedSeconds).name("time"),
    ];
    let bucketizer = Bucketizer::fit(&table, 255)?;
    let layout = bucketizer.row_layout(["time", "label", "city"])?;
    let (city, time) = (String::from("b"), UNIX_EPOCH + Duration::from_secs(5));
    let mut ids = [[9; 2]; 2];
    let allocations = allocations_in(|| {
        bucketizer.bucketize_row(&[Scalar::from(&city), time.into()], &mut ids[0]).unwrap();
        layout.bucketize_row(&[time.into(), 1.into(), Scalar::from(&city)], &mut ids[1]).unwrap();
    });
    assert_eq!((allocations, ids), (0, [[1, 0]; 2]));
    Ok(())
}

#[test]
fn a_column_of_text_takes_one_allocation() {
    let texts: Vec<_> = (0..1000).map(|i| i.to_string()).collect();
    assert_eq!(allocations_in(|| drop(Column::text(&texts))), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_flat_over_100_000_cycles() -> Result<()> {
    use std::{env, fs, process::Command};

    // Other tests share this process's memory, so measure in a new one.
    const ALONE: &str = "GBTKIT_TEST_ALONE";
    if env::var_os(ALONE).is_none() {
        let mut child = Command::new(env::current_exe().unwrap());
        let output = child.arg("memory_stays_flat").env(ALONE, "1").output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(report.contains(" 1 passed"), "{report}");
        return Ok(());
    }
    let resident_kib = || -> i64 {
        let status = fs::read_to_string("/proc/self/status").unwrap();
        status.split_once("RssAnon:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    };
    let cycle = || -> Result<()> {
        let resource = QuantileResource::new(1)?;
        resource.add_all([View::matrix(&[1.0f32, 2.0], 2, 1)?])?;
        resource.flush(2)?;
        drop((resource.begin()?, resource.try_clone()?, resource.select(&[0])?));
        resource.bucketizer()?.describe(0)?;
        Bucketizer::load(&resource.bucketizer()?.clone().save()?)?;
        QuantileResource::load(&resource.save()?)?.flush_summaries()?;
        let _variable = gbtkit::Variable::<f32>::zeros(&[4])?;
        #[cfg(feature = "dlpack")]
        drop((_variable.to_dlpack()?, _variable.to_dlpack_unversioned()?));
        Ok(())
    };
    (0..1000).try_for_each(|_| cycle())?;
    let before = resident_kib();
    (0..100_000).try_for_each(|_| cycle())?;
    // Leaking the smallest allocation in each cycle would take 3 MiB.
    let growth = resident_kib() - before;
    assert!(growth < 1024, "memory grew by {growth} KiB");
    Ok(())
}
