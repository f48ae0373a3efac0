// Takes the place of math/rand/v2, whose own functions cannot be seeded.
package rand

import real "math/rand/v2"

var (
	Source = real.NewPCG(0, 0)
	random = real.New(Source)

	Int, Int32, Int64, Uint32, Uint64     = random.Int, random.Int32, random.Int64, random.Uint32, random.Uint64
	IntN, Int32N, Int64N                  = random.IntN, random.Int32N, random.Int64N
	UintN, Uint32N, Uint64N               = random.UintN, random.Uint32N, random.Uint64N
	Float32, Float64, NormFloat64         = random.Float32, random.Float64, random.NormFloat64
	Perm, Shuffle, New, NewPCG, NewChaCha8 = random.Perm, random.Shuffle, real.New, real.NewPCG, real.NewChaCha8
)

type Rand = real.Rand

func N[T ~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64](n T) T { return T(Uint64N(uint64(n))) }
