// What the plug-in asks of any PETSc object.
#pragma once

#include "errors.hpp"

#include <petsc/private/petscimpl.h>

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace rowfold::petsc {

template <class Object>
PetscObject as_object(Object object) {
  return reinterpret_cast<PetscObject>(object);
}

template <class Object>
bool has_type(Object object, std::initializer_list<std::string_view> types) {
  const char* name = as_object(object)->type_name;
  return name != nullptr &&
         std::find(types.begin(), types.end(), std::string_view(name)) != types.end();
}

/// Has PETSc call `ours` to make an object of that type, and leaves its own function in `stock`.
template <class Creator>
void replace_creator(PetscFunctionList& list, const char* type, Creator ours, Creator& stock) {
  Creator found = nullptr;
  check(PetscFunctionListFind(list, type, &found));
  if (found != ours) stock = found;  // The plug-in may be loaded twice.
  check(PetscFunctionListAdd(&list, type, ours));
}

}  // namespace rowfold::petsc
