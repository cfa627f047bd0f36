/-! One array, filled by many tasks. These implement `tabulate`, `mapIdx`, `generate` and `distribute` of lib/Parallel.lean. -/

namespace Beans.Parallel

@[extern "range_array"] private opaque blankArray {α : Type} (size : Nat) : Array α
@[extern "range_can_reuse"] private opaque canReuse {α : Type} (xs : α) : Bool
@[extern "range_address"] private opaque addressOf {α : Type} (xs : α) : UInt64
@[extern "range_keeper"] private opaque keeperOf (address : UInt64) : UInt64
@[extern "range_should_split"] private opaque shouldSplit (keeper : UInt64) : Bool
@[extern "range_take"] private opaque takeRange (address : UInt64) (start stop : Nat) : UInt64
@[extern "range_hold"] private opaque hold {α : Type} (address : UInt64) (source : α) : UInt64
@[extern "range_read"] private opaque read {α : Type} (address : UInt64) (i : Nat) : α
@[extern "range_write"] private opaque write {α : Type} (address : UInt64) (i : Nat) (value : α) : UInt64
@[extern "range_give_back"] private opaque giveBack (address keeper : UInt64) (start stop : Nat) : UInt64
@[extern "range_close"] private opaque close {α : Type} (xs : α) (address : UInt64) (size : Nat) : α

/-- Runs `work` on runs of at most `grain` indices. It forks only when the last fork has been taken, so work is split
as often as workers come for it. -/
@[specialize] private partial def onDemand (work : UInt64 → Nat → Nat → UInt64) (keeper : UInt64) (grain : Nat)
    (address : UInt64) (start stop : Nat) : UInt64 :=
  if start == stop then address
  else if stop - start > grain && shouldSplit keeper then
    let mid := (start + stop) / 2
    let right := Task.spawn fun _ => onDemand work keeper grain address mid stop
    let left := onDemand work keeper grain address start mid
    left &&& right.get
  else
    let next := Nat.min (start + grain) stop
    onDemand work keeper grain (work address start next) next stop

/-- `f` may read `source` by its address: each task holds that, so it is alive, and marked when the task is published. -/
@[inline] private def fillEach (target : Array α) (size : Nat) (source : σ) (f : Nat → α) : Array α :=
  let address := addressOf target
  let keeper := keeperOf address
  let work (address : UInt64) (start stop : Nat) :=
    let address := repeatUp start stop (takeRange address start stop) fun i address => write address i (f i)
    giveBack (hold address source) keeper start stop
  close target (onDemand work keeper (Nat.max 1 (Nat.min 4096 (size / 1024))) address 0 size) size

@[noinline] private def noElements {α : Type} : Array α := #[]

/-! None of these four is inlined, so that no pass can separate an array's `blankArray` from its `close`. -/

@[noinline, specialize] def tabulate (count : Nat) (f : Nat → β) : Array β := fillEach (blankArray count) count () f

@[noinline, specialize] def mapIdx (f : Nat → α → β) (xs : Array α) : Array β :=
  let size := xs.size
  let address := addressOf xs
  let apart (_ : Unit) : Array β × Array α := (blankArray size, xs)
  let (target, source) :=
    if Beans.sameType α β then (if canReuse xs then (Beans.retype xs, noElements) else apart ()) else apart ()
  fillEach target size source fun i => f i (read address i)

/-- Where each of `count` parts starts, followed by their total size. -/
@[inline] private def startsOf (count : Nat) (size : Nat → Nat) : Array Nat :=
  repeatUp 0 count ((Array.emptyWithCapacity (count + 1)).push 0) fun i starts => starts.push (starts.fetch i + size i)

@[noinline, specialize] def generate (count : Nat) (size : Nat → Nat) (start : Nat → σ)
    (next : (part j : Nat) → j < size part → σ → α × σ) : Array α :=
  let starts := startsOf count size
  let total := starts.fetch count
  let target : Array α := blankArray total
  let address := addressOf target
  let keeper := keeperOf address
  let fillPart (part : Nat) (address : UInt64) :=
    let first := starts.fetch part
    let stop := starts.fetch (part + 1)
    let (address, _) := repeatUp 0 (stop - first) (takeRange address first stop, start part) fun j (address, state) =>
      let (value, state) := next part j _ state
      (write address (first + j) value, state)
    giveBack address keeper first stop
  let work (address : UInt64) (first stop : Nat) := repeatUp first stop address fillPart
  close target (onDemand work keeper (Nat.max 1 (Nat.min 256 (count / 1024))) address 0 count) total

/-- A counting sort. Each block of `xs` counts its keys, and is then lent one range in each bucket. -/
@[noinline, specialize] def distribute (buckets : Nat) (key : α → Nat) (xs : Array α) : Array α × Array Nat :=
  if buckets == 0 then (#[], #[0])
  else
    let blocks := Nat.max 1 (Nat.min 64 (xs.size / (8 * buckets)))
    let bucketAt (i : Nat) := Nat.min (key (xs.fetch i)) (buckets - 1)
    let overBlock {σ : Type} (block : Nat) (init : σ) (f : Nat → σ → σ) :=
      repeatUp (xs.size * block / blocks) (xs.size * (block + 1) / blocks) init f
    let counts := tabulate blocks fun block =>
      overBlock block (Array.replicate buckets 0) fun i counts => counts.modify (bucketAt i) (· + 1)
    let starts := startsOf (buckets * blocks) fun n => (counts.fetch (n % blocks)).fetch (n / blocks)
    let target : Array α := blankArray xs.size
    let address := addressOf target
    let keeper := keeperOf address
    let place (block : Nat) (address : UInt64) :=
      let startOf (bucket : Nat) := starts.fetch (bucket * blocks + block)
      let stopOf (bucket : Nat) := starts.fetch (bucket * blocks + block + 1)
      let address := repeatUp 0 buckets address fun bucket address => takeRange address (startOf bucket) (stopOf bucket)
      let (address, _) := overBlock block (address, Array.tabulate buckets startOf) fun i (address, cursors) =>
        let bucket := bucketAt i
        let cursor := cursors.fetch bucket
        -- This fails only if an unsafe `key` now gives another bucket than it did for the count.
        if cursor < stopOf bucket then (write address cursor (xs.fetch i), cursors.store bucket (cursor + 1))
        else Beans.unreachable
      repeatUp 0 buckets address fun bucket address => giveBack address keeper (startOf bucket) (stopOf bucket)
    let filled := onDemand (fun address first stop => repeatUp first stop address place) keeper 1 address 0 blocks
    (close target filled xs.size, Array.tabulate (buckets + 1) fun bucket => starts.fetch (bucket * blocks))

end Beans.Parallel
