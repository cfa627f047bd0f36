// The typed C++ API for values: handles, immutable nodes, and vectors that update in place.
//
//   struct Tree : beans::Fields<beans::Owned<Tree>, long, beans::Owned<Tree>> {
//     const beans::Owned<Tree>& left() const { return at<0>(); }
//     long key() const { return at<1>(); }
//     const beans::Owned<Tree>& right() const { return at<2>(); }
//   };
//   beans::Owned<Tree> leaf = beans::make<Tree>({}, 7, {});
//
// A handle belongs to one thread or task. The runtime shares what is passed to a task or a promise.
// Call beans::share before you hand one to another thread by any other way.
#pragma once

#include <beans/abi/array.h>

#include <array>
#include <functional>
#include <initializer_list>
#include <new>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>
#if __cplusplus >= 202002L
#include <span>
#define BEANS_CONCEPT concept
#else
#define BEANS_CONCEPT inline constexpr bool
#endif

namespace beans {

// What all owning handles are: one counted Word, which is a hole while the handle is empty.
//
// A handle that is shared stays so, whatever is assigned to it or updated through it. Other threads may be
// taking their copies from it under a lock, and would not know. Even when empty it remembers.
class Handle {
 public:
  Handle() = default;
  Handle(const Handle& other) : word_(other.word_) { inc(word_); }
  Handle(Handle&& other) noexcept : word_(other.release()) {}
  Handle& operator=(Handle other) noexcept {
    if (is_shared()) other.make_shared();
    std::swap(word_, other.word_);
    return *this;
  }
  ~Handle() { dec(word_); }

  explicit operator bool() const { return !is_small(word_); }

  // For use with the untyped headers: the Word as a borrowed one, or as an owned one.
  Word word() const { return word_; }
  [[nodiscard]] Word release() { return std::exchange(word_, hole_for(is_shared())); }

  bool is_shared() const {
    return is_small(word_) ? word_ == hole_for(true) : detail::peek_count(word_) <= 0;
  }
  void make_shared() { is_small(word_) ? void(word_ = hole_for(true)) : mark_mt(word_); }

  // A handle of type H that takes over an owned Word.
  template <class H>
  static H adopt(Word word) {
    H handle;
    handle.word_ = word;
    return handle;
  }

 protected:
  // The object, which must be there.
  Word object() const {
    if (is_small(word_)) throw std::logic_error("beans: an empty handle is used");
    check_live(word_);
    return word_;
  }

  // `change` consumes the Word and gives the next.
  template <class Change>
  void update(Change change) {
    const bool was_shared = is_shared();
    word_ = change(word_);
    if (was_shared) make_shared();
  }

  Word word_ = hole();

 private:
  static Word hole_for(bool is_shared) { return to_small(static_cast<uintptr_t>(is_shared)); }
};

template <class T>
BEANS_CONCEPT IsHandle = std::is_base_of_v<Handle, T>;

namespace detail {
struct NodeBase {};

template <class T, class = size_t>
inline constexpr bool kIsCounted = false;  // incomplete, or no object
template <class T>
inline constexpr bool kIsCounted<T, std::enable_if_t<std::is_class_v<T>, decltype(sizeof(T))>> =
    IsHandle<T> || std::is_base_of_v<NodeBase, T> || std::is_base_of_v<Object, T>;

// A pointer to a handle or into a node would carry a reference that marking cannot find.
template <class T>
inline constexpr bool kPointsIntoHeap = false;
template <class T>
inline constexpr bool kPointsIntoHeap<const T> = kPointsIntoHeap<T>;
template <class T>
inline constexpr bool kPointsIntoHeap<T*> = kIsCounted<T>;
template <class T>
inline constexpr bool kPointsIntoHeap<T&> = kIsCounted<T>;
template <class T>
inline constexpr bool kPointsIntoHeap<std::reference_wrapper<T>> = kIsCounted<T>;
template <class... Ts>
inline constexpr bool kPointsIntoHeap<std::tuple<Ts...>> = (kPointsIntoHeap<Ts> || ...);
template <class A, class B>
inline constexpr bool kPointsIntoHeap<std::pair<A, B>> = kPointsIntoHeap<A> || kPointsIntoHeap<B>;
#if __cplusplus >= 202002L
template <class T, size_t Extent>
inline constexpr bool kPointsIntoHeap<std::span<T, Extent>> = kIsCounted<T>;
#endif

// Its bytes are all there is to it. A pair of numbers is not trivially copyable only because of its
// assignment.
template <class T>
struct IsPlain
    : std::bool_constant<(std::is_trivially_copyable_v<T> || (std::is_trivially_copy_constructible_v<T> &&
                                                              std::is_trivially_destructible_v<T>)) &&
                         alignof(T) <= 8 && !kPointsIntoHeap<T>> {};
}  // namespace detail

// What nodes, vectors, tasks and promises can hold: a handle, or plain bytes.
template <class T>
BEANS_CONCEPT Storable = std::disjunction_v<std::is_base_of<Handle, T>, detail::IsPlain<T>>;

namespace detail {
// Callers go on only if this is true, so that its message is the only one.
template <class... Ts>
constexpr bool demand_storable() {
  static_assert(
      (Storable<Ts> && ...),
      "beans: a field, element, capture or result must be a handle, such as Vector or Text, or plain "
      "bytes that do not point to one");
  return (Storable<Ts> && ...);
}
}  // namespace detail

// The base of a node type, which adds functions but no data. Handles are laid out first.
template <class... Ts>
class Fields : detail::NodeBase {
  using Checked = std::bool_constant<detail::demand_storable<Ts...>()>;

 public:
  template <size_t I>
  using Type = std::tuple_element_t<I, std::tuple<Ts...>>;
  using Layout = Fields;

  static constexpr size_t kRefs = (size_t{IsHandle<Ts>} + ... + 0);

  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;

  template <size_t I>
  const Type<I>& at() const {
    return *reinterpret_cast<const Type<I>*>(reinterpret_cast<const char*>(this) + kOffsets[I]);
  }

  template <size_t I>
  Type<I>& at() {
    return *reinterpret_cast<Type<I>*>(reinterpret_cast<char*>(this) + kOffsets[I]);
  }

  static Fields& of(Word cell) { return *reinterpret_cast<Fields*>(fields(cell)); }

  // Called as a function with one parameter for each field, so that `{}` can stand for an empty handle.
  static Word create(Ts... values) {
    Word cell = alloc_object(0, sizeof(Object) + kOffsets.back(), kRefs);
    [[maybe_unused]] size_t index = 0;
    (new (reinterpret_cast<char*>(fields(cell)) + kOffsets[index++]) Ts(std::move(values)), ...);
    return cell;
  }

  // Consumes a cell and calls `function` with its fields, which are moved out if it is unique.
  template <class Function>
  static auto unpack(Word cell, Function&& function) {
    return std::apply(std::forward<Function>(function), take_fields(cell, std::index_sequence_for<Ts...>()));
  }

  // Of a shared node, so that what is assigned to an empty field is shared too.
  void share_fields() {
    for (size_t i = 0; i != kRefs; ++i) reinterpret_cast<Handle*>(this)[i].make_shared();
  }

 private:
  template <size_t... I>
  static std::tuple<Ts...> take_fields(Word cell, std::index_sequence<I...> /*fields*/) {
    const bool unique = is_unique(cell);
    std::tuple<Ts...> values(unique ? Ts(std::move(of(cell).template at<I>()))
                                    : Ts(of(cell).template at<I>())...);
    unique ? free_memory(cell) : dec_object(cell);
    return values;
  }

  // Of each field, and then of the end.
  static constexpr std::array<size_t, sizeof...(Ts) + 1> kOffsets = [] {
    std::array<size_t, sizeof...(Ts) + 1> offsets{};
    size_t index = 0;
    size_t refs_end = 0;
    size_t end = kRefs * sizeof(Handle);
    [[maybe_unused]] const auto place = [&](bool is_handle, size_t size, size_t alignment) {
      size_t& cursor = is_handle ? refs_end : end;
      offsets[index] = (cursor + alignment - 1) / alignment * alignment;
      cursor = offsets[index++] + size;
    };
    (place(IsHandle<Ts>, sizeof(std::array<Ts, 1>), alignof(Ts)), ...);
    offsets[index] = end;
    return offsets;
  }();
};

// An owning handle to an immutable node, or to nothing.
template <class Node>
class Owned : public Handle {
 public:
  const Node& operator*() const { return static_cast<const Node&>(Node::of(object())); }
  const Node* operator->() const { return &**this; }

  // The node for writing: this very one if no other handle has it, and else a copy. The reference
  // is good until this handle is next copied, moved or shared.
  Node& edit() {
    update([this](Word cell) {
      const bool unique = is_unique(object());
      count_reuse(unique);
      return unique ? cell : Node::unpack(cell, Node::create);
    });
    if (is_shared()) Node::of(word_).share_fields();
    return static_cast<Node&>(Node::of(word_));
  }
};

namespace detail {
template <class Node, class Layout>
struct Maker;

template <class Node, class... Ts>
struct Maker<Node, Fields<Ts...>> {
  static_assert(std::is_empty_v<Node>, "a node keeps all of its data in its Fields");
  Owned<Node> operator()(Ts... values) const {
    return Handle::adopt<Owned<Node>>(Node::create(std::move(values)...));
  }
};
}  // namespace detail

// make<Node>(fields...) gives a new node.
template <class Node>
inline constexpr detail::Maker<Node, typename Node::Layout> make;

// A view of a node that someone else keeps alive, at no cost in counting. The checked build counts
// these too, and traps if the node is freed under one. It cannot be stored or passed to a task.
template <class Node>
class Borrowed {
 public:
  Borrowed(const Owned<Node>& owner) : word_(owner.word()) { begin_borrow(word_); }
  Borrowed(const Borrowed& other) : word_(other.word_) { begin_borrow(word_); }
  Borrowed& operator=(Borrowed other) {
    std::swap(word_, other.word_);
    return *this;
  }
  ~Borrowed() { end_borrow(word_); }

  explicit operator bool() const { return !is_small(word_); }

  const Node& operator*() const {
    if (is_small(word_)) throw std::logic_error("beans: an empty handle is used");
    return static_cast<const Node&>(Node::of(word_));
  }
  const Node* operator->() const { return &**this; }

  Owned<Node> own() const {
    inc(word_);
    return Handle::adopt<Owned<Node>>(word_);
  }

 private:
  Word word_;
};

// A sequence with value semantics. A copy of the handle costs one count. An update happens in place
// if no other handle has the elements, and else copies them first.
template <class T>
class Vector : public Handle {
 public:
  using value_type = T;

  Vector() = default;
  Vector(size_t size, T value) {
    word_ = array_replicate<Element>(size <= SIZE_MAX / 2 ? to_small(size) : to_small(SIZE_MAX / 2),
                                     encode(std::move(value)));
  }
  Vector(std::initializer_list<T> values) {
    for (const T& value : values) push_back(value);
  }

  size_t size() const { return *this ? as_array(object())->size : 0; }
  bool empty() const { return size() == 0; }
  const T* begin() const { return *this ? array_data<T>(object()) : nullptr; }
  const T* end() const { return begin() + size(); }
  const T& operator[](size_t index) const { return begin()[checked(index)]; }

  void set(size_t index, T value) {
    Word position = to_small(checked(index));
    update([&](Word array) { return array_set<Element>(array, position, encode(std::move(value))); });
  }

  void push_back(T value) {
    update([&](Word array) {
      return array_push<Element>(is_small(array) ? alloc_array(0, layout_of<Element>()) : array,
                                 encode(std::move(value)));
    });
  }

  void pop_back() {
    checked(0);
    update([](Word array) { return array_pop<Element>(array); });
  }

 private:
  using Element = std::conditional_t<IsHandle<T>, Word, T>;

  static Element encode(T value) {
    detail::demand_storable<T>();
    if constexpr (IsHandle<T>) {
      return value.release();
    } else {
      return value;
    }
  }

  size_t checked(size_t index) const {
    if (index >= size()) throw std::out_of_range("beans: index out of range");
    return index;
  }
};

// From now on, any thread may hold and use handles to the value and to all that it reaches. That lasts
// through updates and assignments of the handle that this gives, and of its copies.
template <class H, class = std::enable_if_t<IsHandle<H>>>
H share(H handle) {
  handle.make_shared();
  return handle;
}

// As share, but the value is never counted or freed again.
template <class H, class = std::enable_if_t<IsHandle<H>>>
H persist(H handle) {
  mark_persistent(handle.word());
  return share(std::move(handle));
}

}  // namespace beans
