// The generators register their judges, which golf does not call.
package hole

type Run struct{ Answer, Code, Stdout string }
type Judge func(Run) string

func defaultJudge(Run) string                                 { return "" }
func multisetJudge(...any) Judge                              { return defaultJudge }
func oneOfPerOutputJudge(func(string) []string, ...any) Judge { return defaultJudge }
