# Model-written words for the profile's puzzles. Every noun begins with a consonant.
names: [Leo, Mia, Sam, Ann, Tom, Eva, Ben, Zoe, Max, Ivy, Dan, Amy, Joe, Kim, Ray, Sue, Ian, Meg,
  Ted, Liz, Tim, Kate, Paul, Lucy, Omar, Sara, Ivan, Nina, Hugo, Lena, Raj, Mei]
# Two for each step of the deepest puzzle. None is an English word, any two differ in at least three
# letters, and no two begin or end with the same three.
made_up_nouns: [bakan, berib, bipat, blath, bleent, bolp, botad, bralf, budin, chisk, chreb, chund,
  dalid, debok, dedun, dimib, dolet, domam, droch, drult, dubeg, fanok, fezip, firp, flalk, flomp,
  fraft, freg, frild, frork, gadep, gazab, gifun, glish, glurt, grarn, greth, griv, grosp, jamom,
  janch, jend, julot, jurab, juth, kitak, krink, lagot, lebit, lepen, lerk, likod, lodan, lumim,
  matob, melig, menak, mitip, mulup, nelt, nitog, numet, padak, pavim, plarp, plint, polib, prask,
  premp, prond, puld, querb, quisp, razod, reerd, refob, repim, rodud, rofen, romph, ropag, runeb,
  rurg, segog, shub, sinap, skeld, skith, slorg, slusp, smimp, smurn, snard, snin, snolf, sobon,
  spift, sprim, tanum, telop, terut, thamp, thesh, thirm, tilag, troz, tunig, twalm, tworn, valb,
  vech, vivad, vland, vlim, voft, volak, voord, vozin, vusk, warv, wilch, witub, yagen, yant, zevin,
  zoich, zorb, zump]
# The facts in a puzzle with definitions. None suggests or excludes another, or any word below.
traits: [polite, famous, lucky, honest, hungry, funny, busy, young]
made_up_operators: [[ZUP, MIB], [DOF, KEL], [VOM, TIR]]
# Two things, each with what everybody believes of it.
beliefs:
  - [snail, slow, jet, fast]
  - [turtle, slow, rocket, fast]
  - [slug, slow, cheetah, fast]
  - [feather, light, truck, heavy]
  - [balloon, light, boulder, heavy]
  - [flame, hot, snowball, cold]
  - [volcano, hot, glacier, cold]
  - [pillow, soft, rock, hard]
  - [sponge, soft, diamond, hard]
  - [flea, small, whale, big]
  - [pebble, small, mountain, big]
  - [lemon, sour, cake, sweet]
  - [desert, dry, lake, wet]
  - [crow, black, swan, white]
  - [banana, yellow, cucumber, green]
  - [ruby, red, lawn, green]
  - [library, quiet, siren, loud]
  - [puddle, shallow, sea, deep]
  - [needle, sharp, spoon, blunt]
  - [ball, round, pancake, flat]
  - [star, bright, cave, dark]
  - [pencil, cheap, yacht, expensive]
  - [kitten, weak, gorilla, strong]
  - [wolf, wild, poodle, tame]
