// Takes the place of a module from the network.
package levenshtein

func ComputeDistance(one, other string) int {
	letters := []rune(other)
	row := make([]int, len(letters)+1)
	for at := range row {
		row[at] = at
	}
	for _, letter := range one {
		corner := row[0]
		row[0]++
		for at, theirs := range letters {
			if letter != theirs {
				corner++
			}
			corner, row[at+1] = row[at+1], min(corner, row[at]+1, row[at+1]+1)
		}
	}
	return row[len(letters)]
}
