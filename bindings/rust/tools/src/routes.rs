//! The routes by which batches become a bucketizer, for a sketch and in exact mode.

use gbtkit::{Bucketizer, Cuts, FeatureSpec, QuantileOptions, QuantileResource};
use serde_json::Value;

use crate::Result;
use crate::batch::{OwnedBatch, with_batch};
use crate::compare::{unchanged_if_refused, unless_refused};
use crate::json::{field, optional};

#[derive(Clone, Copy, Debug)]
enum Route {
    InOrder,
    Reversed,
    MergedClones,
    Transaction,
    OneCall,
}

/// What a case fits.
pub struct Fit {
    pub batches: Vec<OwnedBatch>,
    pub specs: Option<Vec<FeatureSpec>>,
    pub num_features: usize,
}

impl Fit {
    /// Fits by every route. `inspect` gets each fitted resource, and whether it is exact. `serve`
    /// gets each bucketizer, once it has been saved and loaded.
    pub fn check(
        &self,
        case: &Value,
        inspect: impl Fn(&QuantileResource, bool) -> Result<()>,
        serve: impl Fn(&Bucketizer) -> Result<()>,
    ) -> Result<()> {
        use Route::*;
        let mut routes = vec![InOrder, Reversed, MergedClones, Transaction];
        // The one-call fit has no resource to narrow.
        if self.batches.len() == 1 && case.get("select").is_none() {
            routes.push(OneCall);
        }
        let check =
            |route, exact| match unless_refused(case, self.fit(case, route, exact, &inspect))? {
                Some(bucketizer) => serve(&Bucketizer::load(&bucketizer.save()?)?),
                None => Ok(()),
            };
        for exact in [false, true] {
            for &route in &routes {
                check(route, exact)
                    .map_err(|fault| format!("{route:?}, exact = {exact}: {fault}"))?;
            }
        }
        Ok(())
    }

    /// A resource that has taken the batches once.
    pub fn sketch(&self, exact: bool) -> Result<QuantileResource> {
        let resource = QuantileResource::with_options(self.num_features, &self.options(exact))?;
        feed(&resource, &self.batches, Route::InOrder)?;
        Ok(resource)
    }

    fn options(&self, exact: bool) -> QuantileOptions {
        let options = QuantileOptions::new().exact(exact);
        match self.specs.clone() {
            Some(specs) => options.specs(specs),
            None => options,
        }
    }

    fn fit(
        &self,
        case: &Value,
        route: Route,
        exact: bool,
        inspect: impl Fn(&QuantileResource, bool) -> Result<()>,
    ) -> Result<Bucketizer> {
        let options = self.options(exact);
        let mode = optional(case, "mode")?.unwrap_or_default();
        let cuts = Cuts::new(field::<i64>(case, "num_buckets")? as usize).mode(mode);
        if let Route::OneCall = route {
            let table = &self.batches[0];
            return Ok(with_batch!(table, |batch| Bucketizer::fit_with(batch, cuts, &options))?);
        }

        let mut resource = QuantileResource::with_options(self.num_features, &options)?;
        loop {
            feed(&resource, &self.batches, route)?;
            unchanged_if_refused(&resource, || resource.flush(cuts))?;
            if !resource.needs_pass() {
                break;
            }
        }
        if let Some(names) = optional::<Vec<String>>(case, "select")? {
            resource = resource.select_named(names)?;
        }
        inspect(&resource, exact)?;
        Ok(resource.bucketizer()?)
    }
}

/// One pass over the batches.
fn feed(resource: &QuantileResource, batches: &[OwnedBatch], route: Route) -> Result<()> {
    match route {
        Route::InOrder | Route::OneCall => batches.iter().try_for_each(|b| b.add_to(resource)),
        Route::Reversed => batches.iter().rev().try_for_each(|b| b.add_to(resource)),
        Route::MergedClones => {
            let start = resource.try_clone()?;
            batches.iter().try_for_each(|owned| {
                let clone = start.try_clone()?;
                owned.add_to(&clone)?;
                unchanged_if_refused(resource, || resource.merge(&clone))
            })
        }
        Route::Transaction => unchanged_if_refused(resource, || {
            let transaction = resource.begin()?;
            for owned in batches {
                with_batch!(owned, |batch| transaction.add(batch))?;
            }
            transaction.commit()
        }),
    }
}
