#include "runner/tasks.hpp"

#include <algorithm>

namespace rowfold::bench {
namespace {

std::vector<Task> shapes() {
  std::vector<Task> tasks;
  for (const Layout layout : {Layout::left, Layout::right}) {
    for (const int vectors : {2, 4, 8, 32}) tasks.push_back({Product{false, vectors, layout}});
  }
  tasks.push_back({parse_product("T")});
  tasks.push_back({Product(), Precision::mixed});
  tasks.push_back({Product(), Precision::complex});
  for (const char* spec : {"N:block=3", "N:block=5"}) {
    tasks.push_back({parse_product(spec), Precision::float64, true});
  }
  return tasks;
}

std::string name_of(const Task& task) {
  return task.product.spec() + " in " + name_of(task.precision);
}

std::vector<Task> chosen_shapes(const Settings& settings) {
  std::vector<Task> chosen;
  std::string offer;
  for (const Task& task : shapes()) {
    const auto is_it = [&](const Product& other) { return other.spec() == task.product.spec(); };
    const auto& products = settings.products;
    if ((products.empty() || std::any_of(products.begin(), products.end(), is_it)) &&
        settings.precision.value_or(task.precision) == task.precision) {
      chosen.push_back(task);
    }
    offer += "\n  " + name_of(task);
  }
  const auto is_chosen = [&](const Product& product) {
    return std::any_of(chosen.begin(), chosen.end(),
                       [&](const Task& task) { return task.product.spec() == product.spec(); });
  };
  if (chosen.empty() ||
      !std::all_of(settings.products.begin(), settings.products.end(), is_chosen)) {
    throw UsageError("the suite shapes has only these products:" + offer);
  }
  return chosen;
}

std::vector<Precision> precisions(const Settings& settings) {
  if (settings.precision) return {*settings.precision};
  if (keeps_own_values(settings.suite)) return {Precision::float64};
  return {Precision::float32, Precision::float64};
}

}  // namespace

std::vector<Task> list_tasks(const Settings& settings) {
  if (settings.suite == Suite::shapes) return chosen_shapes(settings);
  std::vector<Task> tasks;
  for (const Product& product :
       settings.products.empty() ? std::vector{Product()} : settings.products) {
    for (const Precision precision : precisions(settings)) {
      tasks.push_back({product, precision});
      if (!is_real(precision) && !product.is_plain()) {
        throw UsageError(name_of(tasks.back()) +
                         " is not offered: mixed and complex take a CSR matrix and one vector");
      }
    }
  }
  return tasks;
}

}  // namespace rowfold::bench
