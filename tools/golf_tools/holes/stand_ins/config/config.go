// As much of the site's settings as its generators need. ids.go is written beside it.
package config

type HoleAnswer struct {
	Args   []string
	Answer string
}

type HoleAnswerFunc func() []HoleAnswer

type Hole struct {
	ID, MultisetItemDelimiter, OutputDelimiter string
	CaseFold                                   bool
	AnswerFunc                                 HoleAnswerFunc
}

var AllHoleList []*Hole

var AllHoleByID = func() map[string]*Hole {
	holes := map[string]*Hole{}
	for _, id := range ids {
		holes[id] = &Hole{ID: id}
	}
	return holes
}()
