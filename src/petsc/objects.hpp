// What the plug-in asks of any PETSc object.
#pragma once

#include "errors.hpp"

#include <petsc/private/petscimpl.h>

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <utility>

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

template <class Object, PetscErrorCode (*destroy)(Object*)>
class Owned {
 public:
  Owned() = default;
  Owned(Owned&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  ~Owned() { static_cast<void>(destroy(&object_)); }

  /// For the call that creates it.
  Object* receive() { return &object_; }
  Object get() const { return object_; }
  Object operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  Object object_ = nullptr;
};

/// Null if the object has nothing under that key.
template <class T, class Object>
T* attached(Object object, const char* key) {
  PetscObject container = nullptr;
  check(PetscObjectQuery(as_object(object), key, &container));
  void* found = nullptr;
  if (container)
    check(PetscContainerGetPointer(reinterpret_cast<PetscContainer>(container), &found));
  return static_cast<T*>(found);
}

/// The object deletes it in the end, or when null is composed under that key.
template <class T, class Object>
T& attach(Object object, const char* key, std::unique_ptr<T> given) {
  Owned<PetscContainer, PetscContainerDestroy> container;
  check(PetscContainerCreate(PETSC_COMM_SELF, container.receive()));
#if PETSC_VERSION_GE(3, 23, 0)
  check(PetscContainerSetCtxDestroy(container.get(), [](auto kept) {
    delete *static_cast<T**>(static_cast<void*>(kept));
    return PetscErrorCode{};
  }));
#else
  check(PetscContainerSetUserDestroy(container.get(), [](void* kept) {
    delete static_cast<T*>(kept);
    return PetscErrorCode{};
  }));
#endif
  check(PetscContainerSetPointer(container.get(), given.get()));
  T& kept = *given.release();
  check(PetscObjectCompose(as_object(object), key, as_object(container.get())));
  return kept;
}

/// Whether a switch is on among PETSc's options.
inline bool is_set(const char* option) {
  PetscBool on = PETSC_FALSE;
  check(PetscOptionsGetBool(nullptr, nullptr, option, &on, nullptr));
  return on == PETSC_TRUE;
}

/// Has PETSc call `ours` to make an object of that type, if it has the type, and leaves its own
/// function in `stock`.
template <class Creator>
void replace_creator(PetscFunctionList& list, const char* type, Creator ours, Creator& stock) {
  Creator found = nullptr;
  check(PetscFunctionListFind(list, type, &found));
  if (found == nullptr) return;
  if (found != ours) stock = found;  // The plug-in may be loaded twice.
  check(PetscFunctionListAdd(&list, type, ours));
}

}  // namespace rowfold::petsc
