// Prints the runs of one submission as JSON. Its arguments are a hole's id and a seed; with none, it lists the ids.
package main

import (
	"encoding/json"
	"os"
	"strconv"

	"github.com/code-golf/code-golf/config"
	_ "github.com/code-golf/code-golf/hole"
	rand "github.com/code-golf/code-golf/seeded"
)

func main() {
	if len(os.Args) < 3 {
		ids := []string{}
		for id, hole := range config.AllHoleByID {
			if hole.AnswerFunc != nil {
				ids = append(ids, id)
			}
		}
		json.NewEncoder(os.Stdout).Encode(ids)
		return
	}
	seed, _ := strconv.ParseUint(os.Args[2], 10, 64)
	rand.Source.Seed(seed, 0)
	json.NewEncoder(os.Stdout).Encode(config.AllHoleByID[os.Args[1]].AnswerFunc())
}
