//! Layered graph layout. All edges point downward, except back edges.

/// Returns each node's horizontal offset from the centre and its row. Node 0 is in the top row, and
/// no row has more than `max_row_width` nodes.
pub fn compute_layered_layout(
    node_count: usize,
    edges: &[(usize, usize)],
    max_row_width: usize,
) -> Vec<[f32; 2]> {
    let mut successors = vec![Vec::new(); node_count];
    edges
        .iter()
        .for_each(|&(source, target)| successors[source].push(target));
    let order = sort_topologically(&successors);
    let mut order_index = vec![0; node_count];
    order
        .iter()
        .enumerate()
        .for_each(|(index, &node)| order_index[node] = index);
    let (mut depth, mut parents) = (vec![0; node_count], vec![Vec::new(); node_count]);
    for &source in &order {
        for &target in successors[source]
            .iter()
            .filter(|&&target| order_index[target] > order_index[source])
        {
            depth[target] = depth[target].max(depth[source] + 1);
            parents[target].push(source);
        }
    }
    let mut ranks = vec![Vec::new(); depth.iter().max().map_or(0, |max_depth| max_depth + 1)];
    (0..node_count).for_each(|node| ranks[depth[node]].push(node));
    let (mut positions, mut row) = (vec![[0.0_f32; 2]; node_count], 0.0);
    for rank in ranks {
        let compute_barycentre = |node: usize| {
            let parent_columns = parents[node].iter().map(|&parent| positions[parent][0]);
            parent_columns.sum::<f32>() / parents[node].len().max(1) as f32
        };
        let mut rank: Vec<_> = rank
            .into_iter()
            .map(|node| (compute_barycentre(node), node))
            .collect();
        rank.sort_by(|first, second| first.0.total_cmp(&second.0));
        for nodes in rank.chunks(max_row_width.max(1)) {
            for (column, &(_, node)) in nodes.iter().enumerate() {
                positions[node] = [column as f32 - (nodes.len() - 1) as f32 / 2.0, row];
            }
            row += 1.0;
        }
    }
    positions
}

/// Returns the nodes in reverse postorder, which is a topological order if back edges are ignored.
fn sort_topologically(successors: &[Vec<usize>]) -> Vec<usize> {
    let (mut is_visited, mut postorder) = (vec![false; successors.len()], Vec::new());
    for root in 0..successors.len() {
        let mut stack =
            Vec::from_iter((!std::mem::replace(&mut is_visited[root], true)).then_some((root, 0)));
        while let Some((node, successor_index)) = stack.pop() {
            let Some(&successor) = successors[node].get(successor_index) else {
                postorder.push(node);
                continue;
            };
            stack.push((node, successor_index + 1));
            stack.extend(
                (!std::mem::replace(&mut is_visited[successor], true)).then_some((successor, 0)),
            );
        }
    }
    postorder.reverse();
    postorder
}
