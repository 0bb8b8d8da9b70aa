package notify

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/nicholas-fedor/shoutrrr/pkg/util/jsonclient"
)

// Shoutrrr takes a Telegram message for delivered unless the error holds Telegram's own JSON.
// An outage would thus lose messages. Only Telegram uses this client.
func init() { jsonclient.DefaultClient = telegramClient{jsonclient.DefaultClient} }

// telegramClient reports every failure in the form of Telegram's own.
type telegramClient struct{ jsonclient.Client }

type telegramAnswer struct {
	OK          bool   `json:"ok"`
	Description string `json:"description"`
}

func (c telegramClient) Post(url string, request, response any) error {
	var body json.RawMessage
	err := c.Client.Post(url, request, &body)
	if err != nil {
		body = json.RawMessage(jsonclient.ErrorBody(err))
	}
	var answer telegramAnswer
	if json.Unmarshal(body, &answer) == nil && answer.OK && err == nil {
		return json.Unmarshal(body, response)
	}
	if answer.Description == "" {
		answer.Description = cmp.Or(err, errors.New("the answer is not from Telegram")).Error()
	}
	body, _ = json.Marshal(answer) // a flag and a string cannot fail
	return jsonclient.Error{Body: string(body)}
}
