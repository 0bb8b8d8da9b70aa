package data

var ErrJQCost = errJQCost
