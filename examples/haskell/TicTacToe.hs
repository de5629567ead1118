-- A solution to the console tic-tac-toe exercise, for trying `inarow grade tictactoe`.
module Main (main) where

import Data.List (elemIndex, intercalate, transpose)

type Board = [[Char]]

-- Only for marking it as a program.
main :: IO ()
main = tictactoe

tictactoe :: IO ()
tictactoe = turn (replicate 3 "   ") 'O'

turn :: Board -> Char -> IO ()
turn board player = do
  putStr (draw board)
  putStrLn (player : " MOVE")
  next <- readMove board player
  if replicate 3 player `elem` winningLines next
    then putStrLn (player : " WINS")
    else if ' ' `notElem` concat next
      then putStrLn "DRAW"
      else turn next (if player == 'O' then 'X' else 'O')

readMove :: Board -> Char -> IO Board
readMove board player = do
  line <- getLine
  case mapM (`elemIndex` ["1", "2", "3"]) (words line) of
    Just [row, column] | board !! row !! column == ' ' ->
      pure (set row (set column player (board !! row)) board)
    _ -> putStrLn "INVALID POSITION" >> readMove board player
  where
    set index new list = take index list ++ new : drop (index + 1) list

winningLines :: Board -> [[Char]]
winningLines board = diagonal board : diagonal (reverse board) : board ++ transpose board
  where
    diagonal rows = zipWith (!!) rows [0 ..]

draw :: Board -> String
draw board = unlines (border : concatMap (\row -> [cells row, border]) board)
  where
    border = ".---.---.---."
    cells row = "| " ++ intercalate " | " (map pure row) ++ " |"
