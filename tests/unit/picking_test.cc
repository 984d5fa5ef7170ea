// Named features pick their columns, and a resource can be narrowed to some of its features.
#include "tests/unit/table_support.h"

namespace gbt::test {
namespace {

struct Shop {
  const Doubles prices = {1, 2, 2, 3};
  const Texts cities = {"Oslo", "Rome", "Rome", std::nullopt};
  const Column price{"price", prices};
  const Column city{"city", cities};
  const Column day{"day", Longs{7, 8, 9, 9}, GBT_UNIT_DATE_DAYS};
  const Specs specs = {{.name = "price"}, {.name = "city"}};
  const IdList ids = {0, 1, 1, 0, 1, 0, 2, 3};
};

TEST_CASE_FIXTURE(Shop, "other columns are not read, whatever they hold") {
  Column broken("broken", Longs{1});
  broken.values.data = nullptr;
  const ArrowColumn list = {"+l", 4, {}};
  const ArrowColumn falling = {"u", 4, {BytesOf(IdList{9, 8, 7, 6, 5}), {}}};
  for (const Table& table :
       {Table{day, city, broken, price, day}, ArrowTable({{"tags", list},
                                                          {"city", ArrowText("u", cities)},
                                                          {"note", falling},
                                                          {"tags", list},
                                                          {"price", Primitive("g", prices)}})}) {
    for (const bool exact : {false, true}) {
      const Bucketizer bucketizer = FitWith(specs, table, 8, exact);
      CHECK((Save(bucketizer) == Save(Fit(Table{price, city}, 8, {.exact = exact}))));
      CHECK((Ids(bucketizer, table) == ids));
    }
  }
}

TEST_CASE_FIXTURE(Shop, "without names on both sides, columns go by position") {
  const Table unnamed{{nullptr, prices}, {nullptr, cities}};
  CHECK((Ids(Fit(Table{price, city}, 8), unnamed) == ids));
  CHECK((Ids(Fit(unnamed, 8), Table{{"a", prices}, {"b", cities}}) == ids));
  CheckRefused({GBT_SHAPE_MISMATCH, {"3", "2"}}, [&] { Ids(Fit(unnamed, 8), {price, city, day}); });
}

TEST_CASE_FIXTURE(Shop, "a feature that a batch lacks is an error, unless it may be missing") {
  const Resource resource = CreateFrom(specs);
  Table no_city{price, day};
  Table no_price = ArrowTable({{"city", ArrowText("u", cities)}});
  Table neither{day};
  const Bucketizer bucketizer = Fit(Table{price, city}, 8);
  const Fault fault = {GBT_SHAPE_MISMATCH, {"\"city\""}, 1};
  CheckUnchanged(resource, fault, [&] { Add(resource, no_city); });
  CheckRefused(fault, [&] { Ids(bucketizer, no_city); });
  CheckRefused({GBT_SHAPE_MISMATCH, {"\"price\"", "\"city\""}, 0}, [&] { Add(resource, neither); });

  for (Table* table : {&no_city, &neither, &no_price}) {
    table->absent_features_are_missing = true;
    Add(resource, *table);
  }
  CHECK((Ids(bucketizer, no_city) == IdList{0, 3, 1, 3, 1, 3, 2, 3}));
  CHECK((Ids(bucketizer, no_price) == IdList{3, 1, 3, 0, 3, 0, 3, 3}));
  CHECK(Stats(resource, 1).rows == 12);
  CHECK(Stats(resource, 0).missing_rows == 8);
  CHECK(Stats(resource, 1).missing_rows == 9);
  Flush(resource, 8);
  CHECK((Ids(Snapshot(resource), {price, city}) == ids));
}

TEST_CASE_FIXTURE(Shop, "one refusal lists every column that cannot be read") {
  const Table table = ArrowTable({{"price", Primitive("g", prices)},
                                  {"tags", {"+l", 4, {}}},
                                  {"city", ArrowText("u", cities)},
                                  {"gap", {"tiM", 4, {Bytes(16)}}},
                                  {"runs", {"+r", 4, {}}},
                                  {"nested", Encoded(Primitive("C", Bytes(4)), {"+s", 1, {}})}});
  const Resource resource = Create(6);
  CheckUnchanged(resource,
                 {GBT_TYPE_MISMATCH,
                  {"\"tags\"", "list", "\"gap\"", "interval", "\"runs\"", "\"nested\"", "struct"},
                  1},
                 [&] { Add(resource, table); });
}

TEST_CASE_FIXTURE(Shop, "a selection is the resource that those features alone would have made") {
  const gbt_scalar marker = Scalar("Oslo");
  const gbt_feature_spec marked = {
      .name = "city", .missing_values = &marker, .num_missing_values = 1};
  Doubles many(6000);
  for (int i = 0; double& value : many) value = i++ * 7919 % 6000;
  const Table table{{"price", many}, {"city", SkewedTexts(6000, 99, 1)}, {"day", many}};
  for (const bool exact : {false, true}) {
    CAPTURE(exact);
    const gbt_quantile_options options = {.epsilon = 0.01, .exact = exact};
    const Resource whole = CreateFrom({{.name = "price"}, {.name = "day"}, marked}, options);
    const Resource expected = CreateFrom({marked, {.name = "price"}}, options);
    const auto check = [&] {
      const Longs indices = {2, 0};
      Resource by_index;
      Call(gbt_quantile_resource_select, whole, indices.data(), 2, by_index.out());
      CHECK((Save(by_index) == Save(expected)));
      CHECK((Save(Select(whole, {"city", "price"})) == Save(expected)));
    };
    const auto both = {whole.get(), expected.get()};
    for (auto* resource : both) Add(resource, table);
    check();
    for (auto* resource : both) Flush(resource, 8, {.mode = GBT_CUT_QUANTILES});
    if (exact) {
      CheckRefused({GBT_FAILED_PRECONDITION, {"pass"}}, [&] { Select(whole, {"city"}); });
    }
    for (auto* resource : both) Call(gbt_quantile_resource_fit, resource, &table, 8, nullptr);
    CHECK((Save(Snapshot(Select(whole, {"city", "price"}))) == Save(Snapshot(expected))));
    if (!exact) check();
  }
}

TEST_CASE_FIXTURE(Shop, "sketches from before and after a new column merge once it is dropped") {
  const Resource before = Create(2);
  const Resource after = Create(3);
  Add(before, Table{price, city});
  Add(after, Table{city, day, price});
  const Bytes saved = Save(after);
  CheckUnchanged(before, {GBT_SHAPE_MISMATCH, {}}, [&] { Merge(before, after); });
  const Resource narrowed = Select(after, {"city", "price"});
  Merge(before, narrowed);
  CHECK(Stats(before, 1).total_weight == 6);
  Add(narrowed, Table{price, city});
  CHECK((Save(after) == saved));
}

TEST_CASE_FIXTURE(Shop, "a selection names features that there are, each once") {
  const Resource resource = CreateFrom(specs);
  CheckRefused({GBT_SHAPE_MISMATCH, {"\"town\""}}, [&] { Select(resource, {"price", "town"}); });
  CheckRefused({GBT_SHAPE_MISMATCH, {"\"price\""}}, [&] { Select(Create(2), {"price"}); });
  CheckRefused({GBT_INVALID_ARGUMENT, {"\"city\""}, 1},
               [&] { Select(resource, {"city", "city"}); });
}

}  // namespace
}  // namespace gbt::test
