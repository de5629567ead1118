use inarow::exercises::transform::{Transform, next};

const MILLION: u64 = 1_000_000;

#[test]
fn the_earlier_function_runs_first() {
    assert_eq!(next(|x| x + 1).and_then(|()| next(|x| x * 2)).run(5), 12);
}

#[test]
fn the_value_and_the_function_come_together_or_alone() {
    let transform = Transform::new('v', |x: i32| x - 1);
    let (value, function) = transform.clone().get_transform();
    assert_eq!((value, function(1), function(9)), ('v', 0, 8));
    assert_eq!(transform.clone().into_value(), 'v');
    assert_eq!(transform.into_function()(3), 2);
}

#[test]
fn fibonacci_counts_the_calls_that_recurse() {
    fn fib(n: u32) -> Transform<u32, u32> {
        if n < 2 {
            return Transform::pure(n);
        }
        next(|x| x + 1).and_then(|()| fib(n - 1)).and_then(|a| fib(n - 2).map(|b| a + b))
    }
    let results = [5, 10, 20].map(fib).map(|fib| (*fib.value(), fib.run(0)));
    assert_eq!(results, [(5, 7), (55, 88), (6765, 10945)]);
}

fn record(element: u64) -> Transform<Vec<u64>, ()> {
    next(move |mut list: Vec<u64>| {
        list.push(element);
        list
    })
}

#[test]
fn a_fold_records_a_tree_in_order() {
    struct Tree(Option<Box<(Tree, u64, Tree)>>);
    fn fold(tree: &Tree) -> Transform<Vec<u64>, String> {
        let Some((left, element, right)) = tree.0.as_deref() else {
            return Transform::pure(String::new());
        };
        fold(left).and_then(|before| {
            record(*element)
                .and_then(|()| fold(right).map(|after| format!("{before}{element}{after}")))
        })
    }
    let node = |left, element, right| Tree(Some(Box::new((left, element, right))));
    let leaf = |element| node(Tree(None), element, Tree(None));
    let tree = node(node(leaf(1), 2, leaf(3)), 4, node(Tree(None), 5, leaf(6)));
    let (value, function) = fold(&tree).get_transform();
    assert_eq!((value.as_str(), function(vec![])), ("123456", vec![1, 2, 3, 4, 5, 6]));
}

#[test]
fn the_monad_laws_hold() {
    // The number of functions depends on the value, so either side of a bind may be the longer.
    let step = |salt: u64| {
        move |n: u64| {
            (0..(n + salt) % 5).fold(Transform::pure(n * 7 + salt), |chain, i| {
                chain.and_then(|value| record(100 * salt + 10 * n + i).map(|()| value))
            })
        }
    };
    let observe = |m: Transform<Vec<u64>, u64>| (*m.value(), m.run(vec![]));
    for (n, salt) in (0..10).flat_map(|n| (0..10).map(move |salt| (n, salt))) {
        let (m, f, g) = (step(0)(n), step(salt), step(3));
        assert_eq!(observe(Transform::pure(n).and_then(f)), observe(f(n)));
        assert_eq!(observe(m.clone().and_then(Transform::pure)), observe(m.clone()));
        assert_eq!(
            observe(m.clone().and_then(f).and_then(g)),
            observe(m.and_then(|x| f(x).and_then(g)))
        );
    }
}

#[test]
fn map_keeps_the_function_and_apply_joins_two() {
    let applied = record(1).map(|()| |n: i32| n + 1).apply(record(2).map(|()| 41));
    assert_eq!((*applied.value(), applied.run(vec![0])), (42, vec![0, 1, 2]));
}

fn assert_records_a_million(chain: Transform<Vec<u64>, ()>) {
    assert!(chain.run(vec![]).into_iter().eq(0..MILLION));
}

#[test]
fn a_million_binds_nest_to_the_left() {
    let chain = (0..MILLION).fold(Transform::pure(()), |chain, i| chain.and_then(|()| record(i)));
    assert_records_a_million(chain);
}

#[test]
fn a_million_binds_nest_to_the_right() {
    let chain = (0..MILLION).rfold(Transform::pure(()), |rest, i| record(i).and_then(|()| rest));
    assert_records_a_million(chain);
}

#[test]
fn a_million_binds_nest_by_recursion() {
    fn from(i: u64) -> Transform<Vec<u64>, ()> {
        if i == MILLION { Transform::pure(()) } else { record(i).and_then(|()| from(i + 1)) }
    }
    assert_records_a_million(from(0));
}
