use std::thread;

use gbtkit::ErrorCode::{
    InvalidArgument, LimitExceeded, OutOfMemory, OutOfRange, ShapeMismatch, TypeMismatch,
};
use gbtkit::{
    CopyOptions, DType, Element, Masks, NewAxis, Result, Slice, Tensor, Variable, View, ViewMut,
    slice,
};

use crate::assert_refused;

#[test]
fn a_view_must_fit_its_memory() {
    let data = [0u16; 6];
    assert_refused(View::matrix(&data, 7, 1), OutOfRange, "buffer of 12 bytes");
    assert_refused(ViewMut::matrix(&mut [0u8; 6], 7, 1), OutOfRange, "buffer of 6 bytes");
    assert_refused(Tensor::new(vec![0u8], &[2]), OutOfRange, "buffer of 1 bytes");
    assert_refused(View::matrix(&data, 5, 1), ShapeMismatch, "length 6");
    assert_refused(View::matrix(&data, 1 << 62, 4), LimitExceeded, "overflows");
    assert_refused(View::matrix(&data, usize::MAX, 0), InvalidArgument, "shape");
    assert_refused(View::new(&data, &[1; 17]), LimitExceeded, "rank 17");
    assert_refused(View::strided(&data, 0, &[2], &[-1]), OutOfRange, "buffer");
    assert_refused(View::strided(&data, 1, &[2], &[5]), OutOfRange, "buffer");
    assert_refused(View::strided(&data, 1 << 63, &[1], &[1]), OutOfRange, "offset");
    assert_refused(View::strided(&data, 0, &[2], &[isize::MIN]), LimitExceeded, "overflows");
    assert_refused(View::strided(&data, 0, &[2, 3], &[3]), ShapeMismatch, "strides");
}

#[test]
fn only_row_major_elements_become_a_rust_slice() -> Result<()> {
    let matrix = View::matrix(&[0, 1, 2, 3, 4, 5], 2, 3)?;
    assert_eq!(matrix.slice(&slice![1..;7, NewAxis])?.as_slice(), Some(&[3, 4, 5][..]));
    assert_eq!(matrix.slice(&slice![2.., ..;-1])?.as_slice(), Some(&[][..]));
    assert_eq!(matrix.slice(&slice![1, 1])?.as_slice(), Some(&[4][..]));
    for gapped in
        [matrix.transposed(), matrix.slice(&slice![.., 1])?, matrix.slice(&slice![..;-1])?]
    {
        assert_eq!(gapped.as_slice(), None);
    }
    assert_refused(matrix.untyped().typed::<f32>(), TypeMismatch, "int32, not float32");
    Ok(())
}

#[test]
fn elements_that_share_memory_are_read_but_never_written() -> Result<()> {
    let mut data = [1, 2];
    let mut view = ViewMut::strided(&mut data, 0, &[2, 2], &[0, 1])?;
    assert_eq!(*view.view().to_tensor()?, [1, 2, 1, 2]);
    assert_eq!(view.as_mut_slice(), None);
    assert_refused(view.fill(&Slice::ALL, 0), InvalidArgument, "share memory");
    assert_refused(Variable::wrap(view), InvalidArgument, "share memory");
    assert_refused(View::strided(&data, 0, &[1 << 60], &[0])?.to_tensor(), OutOfMemory, "items");
    Ok(())
}

#[test]
fn a_read_broadcasts_only_when_asked() -> Result<()> {
    let (mut one, mut three, stretch) = ([7], [0; 3], CopyOptions::new().broadcast(true));
    assert_refused(View::from(&one).read_into(&Slice::ALL, &mut three), ShapeMismatch, "[3]");
    View::from(&one).read_into_with(&Slice::ALL, &mut three[..2], stretch)?;
    assert_eq!(three, [7, 7, 0]);
    Variable::wrap(&mut one)?.read_into_with(&Slice::ALL, &mut three, stretch)?;
    assert_eq!(three, [7; 3]);
    Ok(())
}

#[test]
fn the_macro_means_what_the_text_does() -> Result<()> {
    let tensor = Tensor::new((0..120).collect(), &[4, 5, 6])?;
    let (one, far) = (1usize, usize::MAX);
    for (typed, text) in [
        (slice![], "..."),
        (slice![-1, 1..3, ..-2,], "-1, 1:3, :-2"),
        (slice![..., 4..0;-2], "..., 4:0:-2"),
        (slice![NewAxis, one, ..., NewAxis], "None, 1, ..., None"),
        (slice![one..far, far.., ..;far], "1:, 5:, ::6"),
        (slice![2..;-1, ..1;-1, ..], "2::-1, :1:-1, :"),
    ] {
        let read = |slice: &Slice| tensor.view().slice(slice)?.to_tensor();
        assert_eq!(read(&typed)?, read(&text.parse()?)?, "{text}");
    }
    assert_refused(slice![far].shape(&[3]), OutOfRange, "");
    assert_refused(slice![..., ...].shape(&[3]), InvalidArgument, "");
    assert_refused("1\0".parse::<Slice>(), InvalidArgument, "NUL");
    assert_refused(Slice::from_masks(&[0], &[], &[1], Masks::default()), ShapeMismatch, "end");
    let long = Slice::from_masks(&[0; 65], &[0; 65], &[1; 65], Masks::default())?;
    assert_refused(long.then(NewAxis).shape(&[3]), LimitExceeded, "66");
    Ok(())
}

fn round_trip<T: Element + PartialEq + std::fmt::Debug>(name: &str, a: T, b: T) -> Result<()> {
    assert_eq!((T::DTYPE.to_string().as_str(), DType::size(T::DTYPE)), (name, size_of::<T>()));
    let mut data = [a, a, a];
    Variable::wrap(&mut data)?.assign(&slice![..;-2], &[a, b])?;
    let mut reversed = [a; 3];
    View::from(&data).read_into(&slice![..;-1], &mut reversed)?;
    assert_eq!(reversed, [a, a, b]);
    Ok(())
}

#[test]
fn every_element_type_has_its_dtype() -> Result<()> {
    round_trip("bool", false, true)?;
    round_trip("int8", 1i8, -1)?;
    round_trip("int16", 1i16, -1)?;
    round_trip("int32", 1i32, -1)?;
    round_trip("int64", 1i64, -1)?;
    round_trip("uint8", 1u8, 2)?;
    round_trip("uint16", 1u16, 2)?;
    round_trip("uint32", 1u32, 2)?;
    round_trip("uint64", 1u64, 2)?;
    #[cfg(feature = "half")]
    {
        round_trip("float16", half::f16::ONE, half::f16::PI)?;
        round_trip("bfloat16", half::bf16::ONE, half::bf16::PI)?;
    }
    #[cfg(feature = "num-complex")]
    {
        round_trip("complex64", num_complex::Complex32::ONE, num_complex::Complex::I)?;
        round_trip("complex128", num_complex::Complex64::ONE, num_complex::Complex::I)?;
    }
    round_trip("float32", 1f32, 2.0)?;
    round_trip("float64", 1f64, 2.0)
}

#[test]
fn threads_never_see_half_of_an_assignment() -> Result<()> {
    let mut variable = Variable::<u32>::zeros(&[2, 2048])?;
    thread::scope(|scope| {
        scope.spawn(|| (1..=500).for_each(|n| variable.fill(&slice![0], n).unwrap()));
        scope.spawn(|| {
            (0..500).for_each(|_| variable.assign_within(&slice![1], &slice![0]).unwrap())
        });
        let mut row = [0; 2048];
        for n in 0..500 {
            variable.read_into(&slice![n % 2], &mut row).unwrap();
            assert_eq!(row, [row[0]; 2048]);
        }
    });
    variable.view_mut().slice_mut(&slice![0, ..2])?.as_mut_slice().unwrap()[1] = 7;
    assert_eq!(variable.view().as_slice().unwrap()[..3], [500, 7, 500]);
    Ok(())
}

#[test]
fn concurrent_additions_lose_nothing() -> Result<()> {
    let variable = Variable::<u64>::zeros(&[3])?;
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..1000 {
                    variable.add(&slice![..], &[1, 1, 1]).unwrap();
                    variable.scatter_add(&[2, 0, 2], &[1, 1, 1]).unwrap();
                }
            });
        }
    });
    assert_eq!(*variable.gather(&[2i64, 1, 0])?, [12_000, 4_000, 8_000]);
    Ok(())
}

#[test]
fn rows_are_written_in_order_or_not_at_all() -> Result<()> {
    let mut elements = [1u8, 2, 3];
    let mut view = ViewMut::from(&mut elements);
    view.scatter(&[0, 0], &[8, 9])?;
    view.add_within(&slice![1..], &slice![..-1])?;
    assert_refused(view.scatter(&[1, 3], &[0, 0]), OutOfRange, "indices[1] is 3");
    let mut gathered = [0; 3];
    view.view().gather_into(&[2, 1, 0], &mut gathered)?;
    assert_eq!(gathered, [5, 11, 9]);
    assert_refused(ViewMut::from(&mut [true]).add(&slice![..], &[true]), TypeMismatch, "bool");
    Ok(())
}
