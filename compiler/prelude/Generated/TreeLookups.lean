/-! Written by scripts/generate-prelude from ../Templates. Do not edit. -/

namespace Std

variable {α β : Type} {cmp : α → α → Ordering}

@[inline] def TreeMap.entryAtIdx! [Inhabited (α × β)] (t : TreeMap α β cmp) (n : Nat) : α × β :=
  (t.entryAtIdx? n).get!
@[inline] def TreeMap.entryAtIdxD (t : TreeMap α β cmp) (n : Nat) (fallback : α × β) : α × β :=
  (t.entryAtIdx? n).getD fallback
@[inline] def TreeMap.entryAtIdx (t : TreeMap α β cmp) (n : Nat) (h : True) : α × β := (t.entryAtIdx? n).get _
@[inline] def TreeMap.keyAtIdx? (t : TreeMap α β cmp) (n : Nat) : Option α := (t.entryAtIdx? n).map Prod.fst
@[inline] def TreeMap.keyAtIdx! [Inhabited α] (t : TreeMap α β cmp) (n : Nat) : α := (t.keyAtIdx? n).get!
@[inline] def TreeMap.keyAtIdxD (t : TreeMap α β cmp) (n : Nat) (fallback : α) : α :=
  (t.keyAtIdx? n).getD fallback
@[inline] def TreeMap.keyAtIdx (t : TreeMap α β cmp) (n : Nat) (h : True) : α := (t.keyAtIdx? n).get _
@[inline] def TreeSet.atIdx? (t : TreeSet α cmp) (n : Nat) : Option α := t.inner.keyAtIdx? n
@[inline] def TreeSet.atIdx! [Inhabited α] (t : TreeSet α cmp) (n : Nat) : α := t.inner.keyAtIdx! n
@[inline] def TreeSet.atIdxD (t : TreeSet α cmp) (n : Nat) (fallback : α) : α :=
  t.inner.keyAtIdxD n fallback
@[inline] protected def TreeSet.atIdx (t : TreeSet α cmp) (n : Nat) (h : True) : α := t.inner.keyAtIdx n h

end Std

namespace Std

variable {α β : Type} {cmp : α → α → Ordering}

@[inline] def TreeMap.minEntry! [Inhabited (α × β)] (t : TreeMap α β cmp) : α × β :=
  (t.minEntry?).get!
@[inline] def TreeMap.minEntryD (t : TreeMap α β cmp) (fallback : α × β) : α × β :=
  (t.minEntry?).getD fallback
@[inline] def TreeMap.minEntry (t : TreeMap α β cmp) (h : True) : α × β := (t.minEntry?).get _
@[inline] def TreeMap.minKey? (t : TreeMap α β cmp) : Option α := (t.minEntry?).map Prod.fst
@[inline] def TreeMap.minKey! [Inhabited α] (t : TreeMap α β cmp) : α := (t.minKey?).get!
@[inline] def TreeMap.minKeyD (t : TreeMap α β cmp) (fallback : α) : α :=
  (t.minKey?).getD fallback
@[inline] def TreeMap.minKey (t : TreeMap α β cmp) (h : True) : α := (t.minKey?).get _
@[inline] def TreeSet.min? (t : TreeSet α cmp) : Option α := t.inner.minKey?
@[inline] def TreeSet.min! [Inhabited α] (t : TreeSet α cmp) : α := t.inner.minKey!
@[inline] def TreeSet.minD (t : TreeSet α cmp) (fallback : α) : α :=
  t.inner.minKeyD fallback
@[inline] protected def TreeSet.min (t : TreeSet α cmp) (h : True) : α := t.inner.minKey h

end Std

namespace Std

variable {α β : Type} {cmp : α → α → Ordering}

@[inline] def TreeMap.maxEntry! [Inhabited (α × β)] (t : TreeMap α β cmp) : α × β :=
  (t.maxEntry?).get!
@[inline] def TreeMap.maxEntryD (t : TreeMap α β cmp) (fallback : α × β) : α × β :=
  (t.maxEntry?).getD fallback
@[inline] def TreeMap.maxEntry (t : TreeMap α β cmp) (h : True) : α × β := (t.maxEntry?).get _
@[inline] def TreeMap.maxKey? (t : TreeMap α β cmp) : Option α := (t.maxEntry?).map Prod.fst
@[inline] def TreeMap.maxKey! [Inhabited α] (t : TreeMap α β cmp) : α := (t.maxKey?).get!
@[inline] def TreeMap.maxKeyD (t : TreeMap α β cmp) (fallback : α) : α :=
  (t.maxKey?).getD fallback
@[inline] def TreeMap.maxKey (t : TreeMap α β cmp) (h : True) : α := (t.maxKey?).get _
@[inline] def TreeSet.max? (t : TreeSet α cmp) : Option α := t.inner.maxKey?
@[inline] def TreeSet.max! [Inhabited α] (t : TreeSet α cmp) : α := t.inner.maxKey!
@[inline] def TreeSet.maxD (t : TreeSet α cmp) (fallback : α) : α :=
  t.inner.maxKeyD fallback
@[inline] protected def TreeSet.max (t : TreeSet α cmp) (h : True) : α := t.inner.maxKey h

end Std

namespace Std

variable {α β : Type} {cmp : α → α → Ordering}

@[inline] def TreeMap.getEntryGE! [Inhabited (α × β)] (t : TreeMap α β cmp) (k : α) : α × β :=
  (t.getEntryGE? k).get!
@[inline] def TreeMap.getEntryGED (t : TreeMap α β cmp) (k : α) (fallback : α × β) : α × β :=
  (t.getEntryGE? k).getD fallback
@[inline] def TreeMap.getEntryGE (t : TreeMap α β cmp) (k : α) (h : True) : α × β := (t.getEntryGE? k).get _
@[inline] def TreeMap.getKeyGE? (t : TreeMap α β cmp) (k : α) : Option α := (t.getEntryGE? k).map Prod.fst
@[inline] def TreeMap.getKeyGE! [Inhabited α] (t : TreeMap α β cmp) (k : α) : α := (t.getKeyGE? k).get!
@[inline] def TreeMap.getKeyGED (t : TreeMap α β cmp) (k : α) (fallback : α) : α :=
  (t.getKeyGE? k).getD fallback
@[inline] def TreeMap.getKeyGE (t : TreeMap α β cmp) (k : α) (h : True) : α := (t.getKeyGE? k).get _
@[inline] def TreeSet.getGE? (t : TreeSet α cmp) (k : α) : Option α := t.inner.getKeyGE? k
@[inline] def TreeSet.getGE! [Inhabited α] (t : TreeSet α cmp) (k : α) : α := t.inner.getKeyGE! k
@[inline] def TreeSet.getGED (t : TreeSet α cmp) (k : α) (fallback : α) : α :=
  t.inner.getKeyGED k fallback
@[inline] protected def TreeSet.getGE (t : TreeSet α cmp) (k : α) (h : True) : α := t.inner.getKeyGE k h

end Std

namespace Std

variable {α β : Type} {cmp : α → α → Ordering}

@[inline] def TreeMap.getEntryGT! [Inhabited (α × β)] (t : TreeMap α β cmp) (k : α) : α × β :=
  (t.getEntryGT? k).get!
@[inline] def TreeMap.getEntryGTD (t : TreeMap α β cmp) (k : α) (fallback : α × β) : α × β :=
  (t.getEntryGT? k).getD fallback
@[inline] def TreeMap.getEntryGT (t : TreeMap α β cmp) (k : α) (h : True) : α × β := (t.getEntryGT? k).get _
@[inline] def TreeMap.getKeyGT? (t : TreeMap α β cmp) (k : α) : Option α := (t.getEntryGT? k).map Prod.fst
@[inline] def TreeMap.getKeyGT! [Inhabited α] (t : TreeMap α β cmp) (k : α) : α := (t.getKeyGT? k).get!
@[inline] def TreeMap.getKeyGTD (t : TreeMap α β cmp) (k : α) (fallback : α) : α :=
  (t.getKeyGT? k).getD fallback
@[inline] def TreeMap.getKeyGT (t : TreeMap α β cmp) (k : α) (h : True) : α := (t.getKeyGT? k).get _
@[inline] def TreeSet.getGT? (t : TreeSet α cmp) (k : α) : Option α := t.inner.getKeyGT? k
@[inline] def TreeSet.getGT! [Inhabited α] (t : TreeSet α cmp) (k : α) : α := t.inner.getKeyGT! k
@[inline] def TreeSet.getGTD (t : TreeSet α cmp) (k : α) (fallback : α) : α :=
  t.inner.getKeyGTD k fallback
@[inline] protected def TreeSet.getGT (t : TreeSet α cmp) (k : α) (h : True) : α := t.inner.getKeyGT k h

end Std

namespace Std

variable {α β : Type} {cmp : α → α → Ordering}

@[inline] def TreeMap.getEntryLE! [Inhabited (α × β)] (t : TreeMap α β cmp) (k : α) : α × β :=
  (t.getEntryLE? k).get!
@[inline] def TreeMap.getEntryLED (t : TreeMap α β cmp) (k : α) (fallback : α × β) : α × β :=
  (t.getEntryLE? k).getD fallback
@[inline] def TreeMap.getEntryLE (t : TreeMap α β cmp) (k : α) (h : True) : α × β := (t.getEntryLE? k).get _
@[inline] def TreeMap.getKeyLE? (t : TreeMap α β cmp) (k : α) : Option α := (t.getEntryLE? k).map Prod.fst
@[inline] def TreeMap.getKeyLE! [Inhabited α] (t : TreeMap α β cmp) (k : α) : α := (t.getKeyLE? k).get!
@[inline] def TreeMap.getKeyLED (t : TreeMap α β cmp) (k : α) (fallback : α) : α :=
  (t.getKeyLE? k).getD fallback
@[inline] def TreeMap.getKeyLE (t : TreeMap α β cmp) (k : α) (h : True) : α := (t.getKeyLE? k).get _
@[inline] def TreeSet.getLE? (t : TreeSet α cmp) (k : α) : Option α := t.inner.getKeyLE? k
@[inline] def TreeSet.getLE! [Inhabited α] (t : TreeSet α cmp) (k : α) : α := t.inner.getKeyLE! k
@[inline] def TreeSet.getLED (t : TreeSet α cmp) (k : α) (fallback : α) : α :=
  t.inner.getKeyLED k fallback
@[inline] protected def TreeSet.getLE (t : TreeSet α cmp) (k : α) (h : True) : α := t.inner.getKeyLE k h

end Std

namespace Std

variable {α β : Type} {cmp : α → α → Ordering}

@[inline] def TreeMap.getEntryLT! [Inhabited (α × β)] (t : TreeMap α β cmp) (k : α) : α × β :=
  (t.getEntryLT? k).get!
@[inline] def TreeMap.getEntryLTD (t : TreeMap α β cmp) (k : α) (fallback : α × β) : α × β :=
  (t.getEntryLT? k).getD fallback
@[inline] def TreeMap.getEntryLT (t : TreeMap α β cmp) (k : α) (h : True) : α × β := (t.getEntryLT? k).get _
@[inline] def TreeMap.getKeyLT? (t : TreeMap α β cmp) (k : α) : Option α := (t.getEntryLT? k).map Prod.fst
@[inline] def TreeMap.getKeyLT! [Inhabited α] (t : TreeMap α β cmp) (k : α) : α := (t.getKeyLT? k).get!
@[inline] def TreeMap.getKeyLTD (t : TreeMap α β cmp) (k : α) (fallback : α) : α :=
  (t.getKeyLT? k).getD fallback
@[inline] def TreeMap.getKeyLT (t : TreeMap α β cmp) (k : α) (h : True) : α := (t.getKeyLT? k).get _
@[inline] def TreeSet.getLT? (t : TreeSet α cmp) (k : α) : Option α := t.inner.getKeyLT? k
@[inline] def TreeSet.getLT! [Inhabited α] (t : TreeSet α cmp) (k : α) : α := t.inner.getKeyLT! k
@[inline] def TreeSet.getLTD (t : TreeSet α cmp) (k : α) (fallback : α) : α :=
  t.inner.getKeyLTD k fallback
@[inline] protected def TreeSet.getLT (t : TreeSet α cmp) (k : α) (h : True) : α := t.inner.getKeyLT k h

end Std
