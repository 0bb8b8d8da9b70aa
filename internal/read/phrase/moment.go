package phrase

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pagefeed/internal/plain"
	"pagefeed/internal/read/dates"
)

const (
	day = 24 * time.Hour

	cjkWeekday = `[(（][月火水木金土日월화수목금토일][)）]|[月火水木金土日]曜日|星期[一二三四五六日天]|[월화수목금토일]요일`
)

// The words of time. They give only a first guess: in other languages a <time> element
// or the watch's own evidence has to tell. A final * stands for any ending.
var (
	units = wordTable(map[time.Duration]string{
		time.Second: "s sec secs second seconds seconde* secondi segundo* sek sekund* сек секунд* 秒 초 saniye detik giây",
		time.Minute: "m min mins minut* minuu* minút* мин минут* хв хвилин* 分 分钟 分鐘 분 dakika menit phút perc* λεπτ* دقيقة دقائق मिनट דקות",
		time.Hour: "h hr hrs hour hours std stunde stunden heure heures hora horas ora ore oră uur uren timme timmar timer godz* hodin* ч час часа часов год годин* " +
			"小时 小時 時間 시간 saat jam giờ tunti* óra órá* ώρ* ساعة ساعات घंटे שעות",
		day: "d day days tag tage tagen j jour jours día días dia dias giorno giorni dag dage dagen dagar dager dni dzień dny dnem dňami день дн дня дней дні днів " +
			"天 日 일 gün hari ngày päivä* nap napja zi zile ημέρ* μέρ* يوم أيام दिन ימים",
		7 * day:   "w wk wks week weeks woche wochen semaine* semana* settiman* weken veck* uge uger uke uker tydzień tygod* týd* недел* тиж* 周 週 週間 주 hafta minggu tuần viikko*",
		30 * day:  "mo month months monat monate monaten mois mes mês meses mese mesi maand maanden månad* måned* miesi* měsíc* месяц* місяц* 个月 個月 か月 ヶ月 カ月 개월 달 ay bulan tháng",
		365 * day: "y yr yrs year years jahr jahre jahren ans année* año años ano anos anno anni jaar år rok* lat lata lety года лет рік 年 년 yıl tahun năm",
	})
	quantities = wordTable(map[time.Duration]string{
		1: "a an one last einer einem un une una um uma een en ett", 2: "two", 3: "three few several wenigen quelques unos", 4: "four", 5: "five", 6: "six",
	})
	// Words that stand for an age by themselves. The values are in days.
	dayWords = wordTable(map[time.Duration]string{
		-1: "tomorrow demain mañana amanhã domani завтра 明天 明日",
		0:  "today heute aujourd'hui aujourd’hui hoy hoje oggi vandaag idag dziś dzisiaj dnes сегодня сьогодні bugün 今天 今日 오늘",
		1:  "yesterday gestern hier ayer ontem ieri gisteren igår wczoraj včera вчера вчора dün 昨天 昨日 어제",
		2:  "vorgestern anteontem anteayer",
	})
	roles = wordTable(map[role]string{
		roleAgo:  "ago vor hace há atrás fa geleden sedan siden temu před pred назад тому 前 전 önce lalu trước sitten acum πριν منذ قبل पहले לפני",
		roleNow:  "now moment moments eben instant 刚刚",
		roleLeft: "left remaining until ends starts begins opens closes expires noch restant* restan*",
		roleWeekday: "monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun montag dienstag mittwoch donnerstag freitag samstag sonntag " +
			"lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miércoles jueves viernes sábado domingo feira lunedì martedì mercoledì giovedì venerdì sabato domenica " +
			"maandag dinsdag woensdag donderdag vrijdag zaterdag zondag понедельник вторник среда четверг пятница суббота воскресенье " +
			"segunda terça quarta quinta sexta poniedziałek wtorek środa czwartek piątek sobota niedziela pondělí úterý středa čtvrtek pátek neděle",
		roleLinking: ", . : - + ' ’ t z st nd rd th er at on in of and about over almost less more than just gerade am pm utc gmt uhr etwa il y a le à às as las de el för for yang в",
	})
	digitRun     = plain.Pattern(`\d+`)
	timeOfDay    = plain.Pattern(`^\d\d?[:h時时]\d`)
	wholeDate    = plain.Pattern(`^(?:\d{4}[-/.] ?\d\d?[-/.] ?\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(?:20)?\d\d|\d\d/\d\d|\d\d?\. ?\d\d?\.|\d.*[月월].*[日일])$`)
	inOtherMonth = plain.Pattern(`^(?:\. )?\pL{3,} 20\d\d `) // what follows the day in "9. maaliskuuta 2026"
	weekdayCJK   = plain.Pattern(`^(?:` + cjkWeekday + `)$`)
)

// role is what a word does in a phrase about time.
type role int

const (
	roleAgo role = iota + 1
	roleNow
	roleLeft
	roleWeekday
	roleLinking
)

func wordTable[T comparable](lists map[T]string) func(word string) (T, bool) {
	table := map[string]T{}
	for value, words := range lists {
		for word := range strings.FieldsSeq(words) {
			table[word] = value
		}
	}
	return func(word string) (value T, ok bool) {
		value, ok = table[word]
		for end := min(len(word), 12); !ok && end > 2; end-- {
			value, ok = table[word[:end]+"*"]
		}
		return value, ok
	}
}

// A Moment is a date, a time of day or a length of time, as a line words it.
type Moment struct {
	Span, Unit time.Duration // a length of time, and the smallest unit that it names
	Past, Left bool          // the span is an age, or a countdown
	DayWord    bool          // the span is a word such as "yesterday"
	Weekday    bool
	HasClock   bool
	Clock      time.Duration // since midnight
	Numbers    []int         // of its date, in the order in which they are written
	month      time.Month    // if it is named
	anyMonth   bool          // its name is in no table
}

// IsAge reports whether the moment says how long ago something was.
func (m *Moment) IsAge() bool { return m.Unit > 0 && m.Past }

// readMoment reads the phrase about time that tokens start with, if there is one.
func readMoment(tokens []Part) (found *Moment, used int) {
	const longest = 24
	var m Moment
	for i := 0; i < min(len(tokens), longest); {
		n := m.read(tokens[i:])
		r, _ := roles(tokens[i].Text)
		switch {
		case n > 0:
			found, i = &m, i+n
			used = i
			continue
		case r == 0, i == 0 && !isWord(tokens[0].Text):
			return found, used
		case r == roleAgo || r == roleLeft:
			m.Past, m.Left, used = m.Past || r == roleAgo, m.Left || r == roleLeft, i+1
		case m.HasClock && (tokens[i].Text == "am" || tokens[i].Text == "pm"):
			if m.Clock, used = m.Clock%(12*time.Hour), i+1; tokens[i].Text == "pm" {
				m.Clock += 12 * time.Hour
			}
		}
		// The French "il y a" is the one marker that has no word of its own.
		m.Past = m.Past || i > 0 && tokens[i-1].Text == "il" && tokens[i].Text == "y"
		i++
	}
	return found, used
}

// read takes in what the first tokens say about time, and returns how many they are.
func (m *Moment) read(tokens []Part) int {
	word := func(i int) string {
		if i < len(tokens) {
			return tokens[i].Text
		}
		return ""
	}
	number, err := strconv.Atoi(word(0))
	isDay, hasNumbers := err == nil && number >= 1 && number <= 31, err != nil && startsWithDigit(word(0))
	r, _ := roles(word(0))
	days, isDayWord := dayWords(word(0))
	switch {
	case hasNumbers && timeOfDay().MatchString(word(0)):
		if n := numbersOf(word(0)); !m.HasClock { // a second one is the zone's offset
			m.HasClock, m.Clock = true, time.Duration(n[0]*60+n[1])*time.Minute
		}
	case hasNumbers && m.Numbers == nil && wholeDate().MatchString(word(0)):
		m.Numbers = numbersOf(word(0))
	case m.month != 0 && (len(m.Numbers) == 0 && isDay || len(m.Numbers) == 1 && err == nil && number > 1900):
		m.Numbers = append(m.Numbers, number)
	case m.Numbers == nil && isDay && namesMonth(tokens[1:]):
		m.Numbers = []int{number}
	case m.month == 0 && isMonth(word(0)) && (len(m.Numbers) == 1 || startsWithDigit(word(1)) || word(1) == "." && startsWithDigit(word(2))):
		m.month = dates.Month(word(0))
	case m.Numbers == nil && isDay && inOtherMonth().MatchString(word(1)+" "+word(2)+" "+word(3)+" "):
		used := slices.IndexFunc(tokens[1:], func(t Part) bool { return startsWithDigit(t.Text) }) + 2
		m.Numbers, m.anyMonth = numbersOf(word(0)+" "+word(used-1)), true
		return used
	case isDayWord:
		m.Span, m.Unit, m.Past, m.DayWord = days*day, day, true, true
	case r == roleNow && m.Unit == 0 && (word(0) != "now" || len(tokens) == 1):
		m.Unit, m.Past = time.Minute, true
	case r == roleWeekday, len(word(0)) > 4 && weekdayCJK().MatchString(word(0)):
		m.Weekday = true
	default:
		return m.readSpan(word(0), word(1), word(2))
	}
	return 1
}

// readSpan takes in a quantity and its unit, as in "5 min", "30+ days" or "last week".
func (m *Moment) readSpan(quantity, next, afterNext string) int {
	times, known := quantities(quantity)
	if number, err := strconv.Atoi(quantity); err == nil && number < 1000 {
		times, known = time.Duration(number), true
	}
	used := 2
	if next == "+" || next == "'" || next == "’" {
		next, used = afterNext, 3
	}
	unit, isUnit := units(next)
	if !known && quantity != "this" || !isUnit || times > 200 && unit > 30*day {
		return 0
	}
	m.Span, m.Unit, m.Past = m.Span+times*unit, unit, m.Past || quantity == "last" || quantity == "this"
	return used
}

func isMonth(word string) bool { return isWord(word) && dates.Month(word) != 0 }

// namesMonth reports whether a month follows, perhaps after "th", "." or "de".
func namesMonth(tokens []Part) bool {
	for _, t := range tokens[:min(len(tokens), 3)] {
		if r, _ := roles(t.Text); r != roleLinking {
			return isMonth(t.Text)
		}
	}
	return false
}

func numbersOf(text string) (numbers []int) {
	for _, digits := range digitRun().FindAllString(text, 3) {
		number, _ := strconv.Atoi(digits) // the patterns allow four digits at most
		numbers = append(numbers, number)
	}
	return numbers
}

// Instant returns the reading of an absolute moment that is nearest to a given time.
func (m *Moment) Instant(near time.Time) (t time.Time, hasDate bool) {
	readings := m.Readings(near)
	if len(readings) == 0 {
		return near.Truncate(day).Add(m.Clock), false
	}
	return slices.MinFunc(readings, func(a, b time.Time) int { return cmp.Compare(a.Sub(near).Abs(), b.Sub(near).Abs()) }), true
}

// Readings returns when a date may be, as if in UTC. Its year and the order of its numbers may be open.
func (m *Moment) Readings(near time.Time) (readings []time.Time) {
	add := func(year, month, dayOfMonth int) {
		if year < 100 {
			year += 2000
		}
		if month >= 1 && month <= 12 && dayOfMonth <= 31 {
			readings = append(readings, time.Date(year, time.Month(month), dayOfMonth, 0, 0, 0, 0, time.UTC).Add(m.Clock))
		}
	}
	n := m.Numbers
	switch {
	case m.DayWord:
		return []time.Time{near.Truncate(day).Add(m.Clock - m.Span)}
	case m.anyMonth: // all that can be told is whether it is today, in some time zone
		for _, t := range []time.Time{near.Add(-day), near, near.Add(day)} {
			if t.Day() == n[0] && t.Year() == n[1] {
				add(n[1], int(t.Month()), n[0])
			}
		}
	case len(n) == 3:
		add(n[0], n[1], n[2])
		add(n[2], n[1], n[0])
		add(n[2], n[0], n[1])
	case len(n) == 2 && m.month != 0:
		add(n[1], int(m.month), n[0])
	case len(n) > 0:
		n = append([]int{int(m.month)}, n...)[len(n)-1:]
		for year := near.Year() - 1; year <= near.Year()+1; year++ {
			add(year, n[0], n[1])
			if m.month == 0 {
				add(year, n[1], n[0])
			}
		}
	}
	return readings
}
