-- A solution to the Skip Counter exercise, for trying `inarow grade skip`.
module Main (main) where

allMatchNZ :: [Int] -> Bool
allMatchNZ [] = True
allMatchNZ (first : rest) = first /= 0 && all (== first) rest

getPlayer :: Int -> [Int] -> Int
getPlayer pos board = case drop pos board of
  player : _ | pos >= 0 -> player
  _ -> 0

step1 :: Int -> Int -> [Int]
step1 start step = take 4 (iterate (+ step) start)

step2 :: Int -> Int -> [[Int]]
step2 start maxstep = map (step1 start) [1 .. maxstep]

step3 :: Int -> [[Int]]
step3 maxlen = concatMap (`step2` maxlen) [0 .. maxlen]

onBoard :: Int -> [Int] -> Bool
onBoard size = all (\pos -> 0 <= pos && pos < size)

onlyOnBoard :: Int -> [[Int]] -> [[Int]]
onlyOnBoard size = filter (onBoard size)

allCandidates :: Int -> [[Int]]
allCandidates size = onlyOnBoard size (step3 size)

skipWon1 :: [Int] -> [Int] -> Bool
skipWon1 board = allMatchNZ . map (`getPlayer` board)

skipWon :: [Int] -> Bool
skipWon board = any (skipWon1 board) (allCandidates (length board))

-- Only for marking it as a program.
main :: IO ()
main = interact (unlines . map (show . skipWon . read) . lines)
