-- A solution to the Transform exercise, for trying `inarow grade transform`.
module Transform (Transform, getTransform, next) where

import Control.Monad (ap)

newtype Transform a b = Transform {getTransform :: (b, a -> a)}

instance Functor (Transform a) where
  fmap change (Transform (value, function)) = Transform (change value, function)

instance Applicative (Transform a) where
  pure value = Transform (value, id)
  (<*>) = ap

instance Monad (Transform a) where
  Transform (value, earlier) >>= step = Transform (result, later . earlier)
    where
      (result, later) = getTransform (step value)

next :: (a -> a) -> Transform a ()
next function = Transform ((), function)
