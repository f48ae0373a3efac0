// For each seed on stdin, prints the runs of one submission as a line of JSON. Its argument is a hole's id; with none, it lists the ids.
package main

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/code-golf/code-golf/config"
	_ "github.com/code-golf/code-golf/hole"
	rand "github.com/code-golf/code-golf/seeded"
)

func main() {
	if len(os.Args) < 2 {
		ids := []string{}
		for id, hole := range config.AllHoleByID {
			if hole.AnswerFunc != nil {
				ids = append(ids, id)
			}
		}
		json.NewEncoder(os.Stdout).Encode(ids)
		return
	}
	for {
		var seed uint64
		if _, failure := fmt.Scan(&seed); failure != nil {
			return
		}
		rand.Source.Seed(seed, 0)
		json.NewEncoder(os.Stdout).Encode(config.AllHoleByID[os.Args[1]].AnswerFunc())
	}
}
