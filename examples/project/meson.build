project('greeter', 'c')
greet = executable('greet', 'greet.c')
test('short', greet, args: ['Ann'])
test('long', greet, args: ['Maximiliana'])
