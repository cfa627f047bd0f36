/-! An iterator whose elements pass through an action, as `mapM` and its kin give. -/

structure Beans.IterWithAction (α β : Type) (m : Type → Type) (γ : Type) where
  source : Std.Iter (α := α) β
  step : β → m (Option γ)

namespace Std.Iter

variable {α β γ : Type} {m : Type → Type}

@[inline] def filterMapM (f : β → m (Option γ)) (it : Iter (α := α) β) : Beans.IterWithAction α β m γ := ⟨it, f⟩
@[inline] def mapM [Monad m] (f : β → m γ) (it : Iter (α := α) β) : Beans.IterWithAction α β m γ :=
  it.filterMapM fun b => some <$> f b

end Std.Iter

namespace Beans.IterWithAction

variable {α β γ δ : Type} {m : Type → Type} [Monad m] [Beans.Visitable α β]

@[inline] def foldM (f : δ → γ → m δ) (init : δ) (it : IterWithAction α β m γ) : m δ :=
  it.source.foldM (init := init) fun done b => it.step b >>= fun kept => kept.elim (pure done) (f done)
@[inline] def fold (f : δ → γ → δ) (init : δ) (it : IterWithAction α β m γ) : m δ := it.foldM (pure <| f · ·) init
@[inline] def toArray (it : IterWithAction α β m γ) : m (Array γ) := it.fold Array.push #[]
@[inline] def toList (it : IterWithAction α β m γ) : m (List γ) := Array.toList <$> it.toArray

end Beans.IterWithAction
