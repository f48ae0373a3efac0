// The site's own needs modules from the network.
package pretty

func Ordinal(number int) string {
	if last := number % 10; last > 0 && last < 4 && number/10%10 != 1 {
		return []string{"st", "nd", "rd"}[last-1]
	}
	return "th"
}
