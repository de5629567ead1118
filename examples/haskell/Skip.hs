-- A solution to the Skip Counter exercise, for trying `inarow grade skip`.
module Main (main) where

skipWon :: [Int] -> Bool
skipWon board =
  or [ player /= 0 && all (\i -> board !! (start + i * step) == player) [1, 2, 3]
     | (start, player) <- zip [0 ..] board
     , step <- [1 .. (length board - 1 - start) `div` 3]
     ]

main :: IO ()
main = interact (unlines . map (show . skipWon . read) . lines)
