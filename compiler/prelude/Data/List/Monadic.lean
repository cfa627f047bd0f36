/-! Lists: traversals in a monad. -/

@[specialize] private def loopList [Monad m] (f : α → β → m (ForInStep β)) (l : List α) (b : β) : m β :=
  match l with
  | [] => pure b
  | a :: rest => continueWith (f a b) fun b => loopList f rest b

instance [Monad m] : ForIn' m (List α) α inferInstance :=
  ⟨fun l init f => loopList (fun a b => f a _ b) l init⟩
instance [Monad m] : ForM m (List α) α := ⟨List.forM⟩

namespace List

@[specialize] def foldlM [Monad m] (f : s → α → m s) (init : s) : List α → m s
  | [] => pure init
  | a :: rest => f init a >>= fun next => foldlM f next rest

@[inline] def foldrM [Monad m] (f : α → s → m s) (init : s) (l : List α) : m s :=
  l.reverse.foldlM (flip f) init
@[inline] protected def forM [Monad m] (as : List α) (f : α → m PUnit) : m PUnit :=
  as.foldlM (fun _ a => f a) ()
@[inline] def anyM [Monad m] (p : α → m Bool) (l : List α) : m Bool := anyOver l p
@[inline] def allM [Monad m] (p : α → m Bool) (l : List α) : m Bool := allOver l p
@[inline] def findSomeM? [Monad m] (f : α → m (Option β)) (l : List α) : m (Option β) := searchOver l f
@[inline] def findM? [Monad m] (p : α → m Bool) (l : List α) : m (Option α) :=
  searchOver l fun a => (cond · (some a) none) <$> p a

/-- Runs `f` on each element, and lets `add` put its result in front of the results so far. -/
@[inline] private def collectM [Monad m] (l : List α) (f : α → m γ) (add : α → γ → List β → List β) :
    m (List β) :=
  reverse <$> l.foldlM (fun done a => f a >>= fun c => pure (add a c done)) []

@[inline] def mapM [Monad m] (f : α → m β) (as : List α) : m (List β) :=
  as.collectM f fun _ b done => b :: done
@[inline] def mapM' [Monad m] (f : α → m β) (as : List α) : m (List β) := as.mapM f
@[inline] def mapIdxM [Monad m] (f : Nat → α → m β) (as : List α) : m (List β) :=
  (·.2.reverse) <$> as.foldlM (fun (i, done) a => (fun b => (i + 1, b :: done)) <$> f i a) ((0, []) : Nat × List β)
@[inline] def filterM [Monad m] (p : α → m Bool) (as : List α) : m (List α) :=
  as.collectM p fun a keep done => cond keep (a :: done) done
@[inline] def filterRevM [Monad m] (p : α → m Bool) (as : List α) : m (List α) :=
  reverse <$> as.reverse.filterM p
@[inline] def filterMapM [Monad m] (f : α → m (Option β)) (as : List α) : m (List β) :=
  as.collectM f fun _ result done => match result with | some b => b :: done | none => done
@[inline] def flatMapM [Monad m] (f : α → m (List β)) (as : List α) : m (List β) :=
  as.collectM f fun _ part done => reverseAux part done
@[inline] def zipWithM [Monad m] (f : α → β → m γ) (as : List α) (bs : List β) : m (List γ) :=
  reverse <$> (as.iter.zip bs.iter).foldM (fun done (a, b) => (· :: done) <$> f a b) []
@[inline] def ofFnM {n : Nat} [Monad m] (f : Fin n → m α) : m (List α) :=
  reverse <$> Fin.foldlM n (fun done i => (· :: done) <$> f i) []

@[inline] def partitionM [Monad m] (p : α → m Bool) (l : List α) : m (List α × List α) :=
  partitionMap id <$> l.mapM fun a => (cond · (Sum.inl a) (Sum.inr a)) <$> p a

@[specialize] def mapA [Applicative m] (f : α → m β) : List α → m (List β)
  | [] => pure []
  | a :: rest => List.cons <$> f a <*> mapA f rest

@[specialize] def forA [Applicative m] (as : List α) (f : α → m PUnit) : m PUnit :=
  match as with
  | [] => pure ()
  | a :: rest => f a *> forA rest f

@[specialize] def firstM [Alternative m] (f : α → m β) : List α → m β
  | [] => failure
  | a :: rest => Alternative.orElse (f a) fun _ => firstM f rest

@[inline] def mapFinIdxM [Monad m] (as : List α) (f : (i : Nat) → α → i < as.length → m β) : m (List β) :=
  as.mapIdxM fun i a => f i a _

@[inline] def scanlM [Monad m] (f : β → α → m β) (init : β) (l : List α) : m (List β) :=
  reverse <$> l.foldlM (fun (done : List β) a => (· :: done) <$> f (done.head _) a) [init]
@[inline] def scanrM [Monad m] (f : α → β → m β) (init : β) (xs : List α) : m (List β) :=
  reverse <$> xs.reverse.scanlM (flip f) init

end List
