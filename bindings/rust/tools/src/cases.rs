//! The kinds of case that tests/conformance/README.md describes.

use gbtkit::{
    Batch, Bucketizer, BucketizerOptions, CopyOptions, CutMode, Cuts, Element, Masks,
    QuantileOptions, QuantileResource, Rule, Slice, Summaries, Summary, Tensor, Variable, View,
    ViewMut,
};
use serde_json::Value;

use crate::Result;
use crate::column::read_values;
use crate::compare::{expect, same, unchanged_if_refused};
use crate::json::{field, optional};

pub fn check(case: &Value) -> Result<()> {
    let outcome = match field::<String>(case, "op")?.as_str() {
        "slice" => slice(case),
        "assign" => assign(case),
        "add" | "gather" | "scatter" | "scatter_add" => crate::update::check(case),
        "bucketize" => bucketize(case),
        "quantiles" => quantiles(case),
        "bins" => bins(case),
        "fit" => return crate::fit::check(case),
        "table" => return crate::table::check(case),
        "export" => return crate::export::check(case),
        "drift" => return crate::drift::check(case),
        op => return Err(format!("unknown op {op}").into()),
    };
    // Each kind stops at the first refusal, which is the only error that is a `gbtkit::Error`.
    match (optional(case, "error")?, outcome) {
        (Some(true), Err(error)) if error.is::<gbtkit::Error>() => Ok(()),
        (Some(true), _) => Err("it was not refused cleanly".into()),
        (_, outcome) => outcome,
    }
}

fn counting(first: i64, shape: &[usize]) -> Result<Tensor<i64>> {
    Ok(Tensor::new((first..).take(shape.iter().product()).collect(), shape)?)
}

/// Assigns to a counting tensor through a view and through a variable, which must agree.
fn assigned(
    shape: &[usize],
    to_view: impl FnOnce(&mut ViewMut<'_, i64>) -> gbtkit::Result<()>,
    to_variable: impl FnOnce(&Variable<'_, i64>) -> gbtkit::Result<()>,
) -> Result<Tensor<i64>> {
    let before = counting(0, shape)?;
    let (mut viewed, variable) = (before.clone(), Variable::zeros(shape)?);
    variable.assign(&Slice::ALL, &before)?;
    let outcomes = (to_view(&mut viewed.view_mut()), to_variable(&variable));
    same("the variable", &variable.read(&Slice::ALL)?, &viewed)?;
    match outcomes {
        (Ok(()), Ok(())) => Ok(viewed),
        (Err(error), Err(_)) if viewed == before => Err(error.into()),
        _ => Err("a refusal was not shared, or changed the tensor".into()),
    }
}

fn slice(case: &Value) -> Result<()> {
    let shape: Vec<usize> = field(case, "shape")?;
    let list = |name| field::<Vec<i64>>(case, name);
    let masks = Masks {
        begin: field(case, "begin_mask")?,
        end: field(case, "end_mask")?,
        ellipsis: field(case, "ellipsis_mask")?,
        new_axis: field(case, "new_axis_mask")?,
        shrink_axis: field(case, "shrink_axis_mask")?,
    };
    let slice = Slice::from_masks(&list("begin")?, &list("end")?, &list("strides")?, masks)?;
    let mut tensor = counting(0, &shape)?;
    let Ok(result_shape) = slice.shape(&shape) else {
        // A scalar fills any slice, so only the slice can be at fault.
        return assigned(&shape, |v| v.fill(&slice, -1), |v| v.fill(&slice, -1)).map(drop);
    };
    expect(case, "result_shape", &result_shape)?;
    expect(case, "positions", &tensor.view().slice(&slice)?.to_tensor()?)?;
    let positions = Variable::wrap(&mut tensor)?.read(&slice)?;
    expect(case, "positions", &positions)?;

    let value = counting(tensor.len() as i64, &result_shape)?;
    for (&position, &number) in positions.iter().zip(value.iter()) {
        tensor[position as usize] = number;
    }
    let after = assigned(&shape, |v| v.assign(&slice, &value), |v| v.assign(&slice, &value))?;
    same("the assigned tensor", &after, &tensor)
}

fn assign(case: &Value) -> Result<()> {
    let shape: Vec<usize> = field(case, "shape")?;
    let slice: Slice = field::<String>(case, "index")?.parse()?;
    let options = CopyOptions::new().broadcast(optional(case, "broadcast")?.unwrap_or(false));
    let after = if let Some(source) = optional::<String>(case, "source_index")? {
        let source = source.parse()?;
        assigned(
            &shape,
            |view| view.assign_within_with(&slice, &source, options),
            |variable| variable.assign_within_with(&slice, &source, options),
        )?
    } else {
        let value = counting(1000, &field::<Vec<usize>>(case, "value_shape")?)?;
        assigned(
            &shape,
            |view| view.assign_with(&slice, &value, options),
            |variable| variable.assign_with(&slice, &value, options),
        )?
    };
    expect(case, "result", &after)
}

fn column<T: Element>(values: &[T]) -> [View<'_, T>; 1] {
    [values.into()]
}

fn bucketize(case: &Value) -> Result<()> {
    let (boundaries, values): (Vec<f32>, Vec<f32>) =
        (field(case, "boundaries")?, field(case, "values")?);
    for (name, rule) in [("upper_edge", Rule::UpperEdge), ("lower_edge", Rule::LowerEdge)] {
        let resource = QuantileResource::new(1)?;
        resource.set_boundaries([&boundaries], rule)?;
        same("boundaries", resource.bucketizer()?.boundaries(0)?, &boundaries)?;
        expect::<i32>(case, name, &resource.bucketize(&column(&values))?)?;
        let bucketizer =
            Bucketizer::with_options([&boundaries], &BucketizerOptions::new().rule(rule))?;
        expect::<i32>(case, name, &bucketizer.bucketize(&column(&values))?)?;
    }
    Ok(())
}

fn quantiles(case: &Value) -> Result<()> {
    let options = QuantileOptions::new().epsilon(0.0001);
    let new = || QuantileResource::with_options(1, &options);
    let (of_rows, of_ours, of_theirs) = (new()?, new()?, new()?);
    for batch in case["batches"].as_array().ok_or("cannot read batches")? {
        let (values, weights): (Vec<f32>, Vec<f32>) =
            (field(batch, "values")?, field(batch, "weights")?);
        let rows = column(&values).weighted(&weights);
        of_rows.add(&rows)?;

        let summaries = Summaries::new(&rows, &options)?;
        of_ours.add_summaries(summaries.as_slice())?;
        let ours = summaries.as_slice()[0];
        let kept = ours.values().typed::<f32>()?.to_tensor()?;
        let ranks = ours.ranks().typed::<f64>()?.to_tensor()?;
        let entries = kept.iter().zip(ranks.chunks(3));
        let matrix: Vec<_> =
            entries.map(|(&x, r)| vec![x, r[0] as f32, r[1] as f32, r[2] as f32]).collect();
        expect(batch, "summary", &matrix)?;

        let theirs = field::<Vec<Vec<f32>>>(batch, "summary")?.concat();
        of_theirs.add_summaries(&[Summary::from_matrix(View::matrix(
            &theirs,
            matrix.len(),
            4,
        )?)?])?;
    }
    for resource in [of_rows, of_ours, of_theirs] {
        resource.flush(
            Cuts::new(field::<i64>(case, "num_buckets")? as usize).mode(CutMode::Quantiles),
        )?;
        expect::<f32>(case, "boundaries", resource.bucketizer()?.boundaries(0)?)?;
    }
    Ok(())
}

fn bins(case: &Value) -> Result<()> {
    let values = read_values(case)?;
    let (resource, batch) = (QuantileResource::new(1)?, [values.view()]);
    let weights = optional::<Vec<f64>>(case, "weights")?;
    unchanged_if_refused(&resource, || match &weights {
        Some(weights) => resource.add(&batch.weighted(weights)),
        None => resource.add(&batch),
    })?;
    let num_buckets = field::<i64>(case, "num_buckets")? as usize;
    unchanged_if_refused(&resource, || resource.flush(num_buckets))?;
    expect::<i32>(case, "ids", &resource.bucketize(&batch)?)
}
